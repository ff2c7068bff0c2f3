; RUN: tuple --pes=4 < %s 2>&1 | FileCheck %s --match-full-lines

(ppe (let ((v (make-array (1+ penumber) :initial-element 0))) (setf (aref v penumber) 'end) v))
; CHECK: #P(#(END) #(0 END) #(0 0 END) #(0 0 0 END))
(ppe (funcall (if (evenp penumber) #'1+ #'-) penumber))
; CHECK-NEXT: #P(1 -1 3 -3)
(progn (defpevar counter (let ((n penumber)) (lambda () (incf n))))
       (on-pes (when (oddp penumber) (funcall counter)))
       (ppe (funcall counter)))
; CHECK-NEXT: #P(1 3 3 5)

;;; The front end holds a PE's cons, and PEs hold the front end's objects.
(defvar *held* (some-pevalue (and (= penumber 2) (list penumber "text"))))
; CHECK-NEXT: *HELD*
*held*
; CHECK-NEXT: #<PE cons (2 "text")>
(ppe (+ penumber (car *held*)))
; CHECK-NEXT: #P(2 3 4 5)
(let ((table (make-hash-table)) (squares (lambda (n) (* n n))))
  (setf (gethash 1 table) 'one)
  (ppe (list (gethash penumber table) (funcall squares penumber) (nth penumber '(a b c)))))
; CHECK-NEXT: #P((NIL 0 A) (ONE 1 B) (NIL 4 C) (NIL 9 NIL))

;;; Dynamic bindings, and recursion to different depths.
(progn (defpevar *level* 0)
       (defpefun descend (n) (if (zerop n) *level* (let ((*level* (1+ *level*))) (descend (1- n)))))
       (ppe (list (descend (* 1000 penumber)) *level*)))
; CHECK-NEXT: #P((0 0) (1000 0) (2000 0) (3000 0))
(ppe (loop for i to penumber collect (typecase (/ i 2) (integer i) (t (format nil "~R" i)))))
; CHECK-NEXT: #P((0) (0 "one") (0 "one" 2) (0 "one" 2 "three"))
