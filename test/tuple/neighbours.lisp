;;; Reading another PE's value, alone and within formulas, at every distance around the ring.
; RUN: tuple --pes=1 %s | FileCheck %s
; RUN: tuple --pes=37 %s | FileCheck %s
; RUN: tuple --pes=200 %s | FileCheck %s

(defun ring (offset function)
  (loop for pe below pecount collect (funcall function pe (mod (+ pe offset) pecount))))

(defmacro check (pe-form form)
  `(loop for k from (- -2 pecount) to (+ 2 (* 2 pecount))
         do (assert (equal (mapcar #'from-pe (pe-values ,pe-form))
                           (ring k (lambda (own other) ,form))))))

(defpevar narrow (float penumber))
(defpevar wide (float penumber 1d0))
(defpevar mixed (if (evenp penumber) (list penumber) penumber))

(check (peshift penumber k) other)
(check (peshift (evenp penumber) k) (evenp other))
(check (peshift mixed k) (if (evenp other) (list other) other))
(check (peref narrow (mod (+ penumber k) pecount)) (float other))
(check (peshift wide (+ k (* penumber pecount))) (float other 1d0))
(check (- (peshift narrow k) (* 2 narrow)) (float (- other (* 2 own))))
(check (- (* 3 (peshift wide k)) (peshift wide (- k k))) (float (- (* 3 other) own) 1d0))

;;; All read before any stores, and the inactive keep what they had.
(check (let ((x narrow)) (when (oddp penumber) (setq x (* 2 (peshift x k)))) x)
       (float (if (oddp own) (* 2 other) own)))
(print :agreed)
; CHECK: :AGREED
