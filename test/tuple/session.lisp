;;; A first session, with the user's own `abs` on both sides.
; RUN: tuple < %s 2>&1 | FileCheck %s --match-full-lines

(defun abs (n) (if (minusp n) (- n) n))
; CHECK: ABS
(abs -3)
; CHECK-NEXT: 3
(defpfun abs (n) (if (minusp n) (list (- n)) n))
; CHECK-NEXT: ABS
(ppe (abs (- penumber 2)))
; CHECK-NEXT: #P((2) (1) 0 1 ...)
(abs -3)
; CHECK-NEXT: 3
(ppe penumber)
; CHECK-NEXT: #P(0 1 2 3 ...)
(multiple-value-list (ppe pecount))
; CHECK-NEXT: #P(1024 1024 1024 1024 ...)
; CHECK-NEXT: NIL
(defpevar tree (list nil))
; CHECK-NEXT: TREE
(ppe (when (= penumber 0) (rplaca tree (list 503 nil nil)) t))
; CHECK-NEXT: #P(T NIL NIL NIL ...)
(ppe tree)
; CHECK-NEXT: #P(((503 NIL NIL)) (NIL) (NIL) (NIL) ...)
(defpeconstant three 3)
; CHECK-NEXT: THREE
(defpemacro thrice (form) `(* three ,form))
; CHECK-NEXT: THRICE
(let ((offset 10) (*ppe-length* 6)) (ppe (+ offset (thrice penumber))))
; CHECK-NEXT: #P(10 13 16 19 22 25 ...)

;;; A new definition reaches its callers, and the formulas that use it.
(progn (defpefun scaled (x) (* x 2.0)) (ppe (scaled (float penumber))))
; CHECK-NEXT: #P(0.0 2.0 4.0 6.0 ...)
(progn (defpefun * (x y) (- x y)) (ppe (scaled (float penumber))))
; CHECK-NEXT: #P(-2.0 -1.0 0.0 1.0 ...)
