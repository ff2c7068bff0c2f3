;;; Each condition names its PE, and the session goes on with its data.
; RUN: tuple --pes=64 --cells=100 < %s 2>&1 | FileCheck %s

(defpevar kept (list penumber (vector penumber)))
(defpevar *bound* 1)
(defpefun down (n) (if (= n 0) 0 (+ 1 (down (- n 1)))))

(ppe (car (if (= penumber 7) 5 nil)))
; CHECK: error: PE 7: {{.*}}CAR
(ppe (+ 1 (if (= penumber 9) 'a 1)))
; CHECK: error: PE 9: {{.*}}+
(ppe (* most-positive-fixnum penumber))
; CHECK: error: PE 2: (* {{[0-9]+}} 2) overflows the fixnums.
(ppe (/ 6 (- penumber 3)))
; CHECK-NEXT: error: PE 3: Division by zero.
(ppe (let ((x (float penumber))) (/ 1 (* x 1e38))))
; CHECK-NEXT: error: PE 4: Floating point overflow.
(ppe (let ((x (+ penumber 1.0))) (/ 1 (* x 1e38))))
; CHECK-NEXT: error: PE 3: Floating point overflow.
(ppe (let ((x (float penumber))) (if (zerop x) 0 (/ 2 x))))
; CHECK-NEXT: #P(0 2.0 1.0 0.6666667 ...)
(ppe (let ((*bound* 2)) (down (if (= penumber 11) -1 3))))
; CHECK-NEXT: error: PE 11: Calls are nested too deep, in #<PE function DOWN>.
(ppe (make-list (if (= penumber 13) 99 50)))
; CHECK-NEXT: error: PE 13: The heap is exhausted: all 100 cells are in use.
(ppe (length (make-list 98)))
; CHECK-NEXT: #P(98 98 98 98 ...)
(ppe (make-array 1000000000))
; CHECK-NEXT: error: PE 0: Memory is exhausted
(ppe (aref (vector 1 2) penumber))
; CHECK-NEXT: error: PE 2: 2 is not of type (INTEGER 0 (2)).
(ppe (peref kept (* 2 penumber)))
; CHECK-NEXT: error: PE 32: 64 is not of type (INTEGER 0 (64)).
(ppe (when (evenp penumber) (let ((own 3)) (peshift own 1))))
; CHECK-NEXT: error: PE 0: PE 1 has no such value, as it was inactive.
(ppe (when (= penumber 5) (nothing 1)))
; CHECK-NEXT: error: PE 5: The function NOTHING is undefined.
(ppe (when (= penumber 6) nothing))
; CHECK-NEXT: error: PE 6: The variable NOTHING is unbound.
(ppe (setq *print-base* 2))
; CHECK-NEXT: error: PE 0: *PRINT-BASE* is no PE variable; make it one with DEFPEVAR.
(ppe (down))
; CHECK-NEXT: error: PE 0: #<PE function DOWN> cannot take 0 arguments.
(ppe (funcall (block early (lambda () (return-from early 1)))))
; CHECK-NEXT: error: PE 0: The block or tagbody to jump to has ended.
(ppe (when (= penumber 8) (error "Mine: ~S" kept)))
; CHECK-NEXT: error: PE 8: Mine: (8 #(8))
(handler-case (ppe (cdr (and (> penumber 20) penumber)))
  (type-error (e) (list (pe-error-pe e) (type-error-datum e) (reduce-max penumber))))
; CHECK-NEXT: (21 21 63)

(ppe (if))
; CHECK-NEXT: error: (IF) does not have the form (IF TEST THEN &OPTIONAL ELSE).
(ppe (catch 'a 1))
; CHECK-NEXT: error: The PEs have no CATCH.
(ppe (setq penumber 1))
; CHECK-NEXT: error: PENUMBER cannot be a variable.
(let ((form 1)) (dotimes (i 3000) (setq form `(1+ ,form))) (eval `(ppe ,form)))
; CHECK-NEXT: error: PE forms may be nested at most 2000 deep.

(ppe (cons *bound* kept))
; CHECK-NEXT: #P((1 0 #(0)) (1 1 #(1)) (1 2 #(2)) (1 3 #(3)) ...)
