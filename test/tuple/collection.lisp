;;; What is reachable outlives many collections, on whichever side or PE it lies.
; RUN: tuple --pes=70 --cells=600 %s | FileCheck %s
; RUN: tuple --pes=3 %s | FileCheck %s

(defun churn ()
  (dotimes (round 5)
    (on-pes (dotimes (i 600) (list i (vector i) (lambda () i))) (pe-gc))
    (loop repeat 20000 collect (make-string 20))
    (ext:gc t)))

;;; Deeper in its cars than a PE can remember while it marks.
(defpevar comb (let (tree) (dotimes (i 100 tree) (setq tree (list tree i)))))
(defpevar ring (let ((cells (list 1 2 penumber))) (rplacd (cddr cells) cells)))
(defpevar borrowed (peshift (list penumber (vector (list penumber))) 1))
(defpevar closure (let ((secret (list (* 2 penumber)))) (lambda () (car secret))))
(defpevar text (list (format nil "number ~D" penumber)))
(defvar *held* (some-pevalue (and (= penumber 2) (list 'only 'here))))
(defvar *watch* (let ((string (make-string 3 :initial-element #\a)))
                  (defpevar strings (vector string))
                  (ext:make-weak-pointer string)))
(churn)

(print (every-pe (let ((next (mod (1+ penumber) pecount)))
                   (and (= 4950 (loop for tree = comb then (car tree) while tree sum (cadr tree)))
                        (= (nth 9 ring) penumber)
                        (equalp borrowed (list next (vector (list next))))
                        (= (funcall closure) (* 2 penumber))
                        (equal (car text) (format nil "number ~D" penumber))))))
; CHECK: T
(print (list (from-pe *held*) (ext:weak-pointer-value *watch*)))
; CHECK-NEXT: ((ONLY HERE) "aaa")

;;; What the PEs drop, the front end can free.
(defvar *watches* '())
(let ((make (lambda ()
              (let ((object (make-string 1)))
                (push (ext:make-weak-pointer object) *watches*) object))))
  (dotimes (i 100) (on-pes (funcall make))))
(churn)
(print (< (count-if #'ext:weak-pointer-value *watches*) 50))
; CHECK-NEXT: T
