; RUN: tuple --pes=100 < %s 2>&1 | FileCheck %s --match-full-lines

(list (some-pe (= penumber 5)) (some-pe nil) (some-penumber (> penumber 5)) (some-penumber nil)
      (some-pevalue (and (> penumber 5) (* 2 penumber))))
; CHECK: (T NIL 6 NIL 12)
(list (every-pe (< penumber 5)) (every-pe (< penumber 100)) (not-any-pe (< penumber 0))
      (not-any-pe (= penumber 99)) (not-every-pe (> penumber 0)) (not-every-pe t))
; CHECK-NEXT: (NIL T T NIL T NIL)
(list (reduce-max (- 3 penumber)) (reduce-min (* 0.5 (- 3 penumber)))
      (reduce-char-max (code-char (+ 97 (mod penumber 26))))
      (reduce-char-min (code-char (- 122 (mod penumber 3)))))
; CHECK-NEXT: (3 -48.0 #\z #\x)
(list (reduce-logand (logior 8 penumber)) (reduce-logior penumber) (reduce-logxor (1+ penumber))
      (reduce-+ penumber) (reduce-* (if (< 0 penumber 6) penumber 1)))
; CHECK-NEXT: (8 127 100 4950 120)
(list (reduce-+ (if (evenp penumber) 1 0.5)) (reduce-+ (/ penumber 4)) (reduce-+ 1))
; CHECK-NEXT: (75.0 2475/2 100)

;;; On the front end, `reduce` is also Common Lisp's.
(list (reduce #'max penumber) (reduce #'+ 1) (reduce #'+ '(1 2 3)) (funcall #'reduce #'* #(2 3)))
; CHECK-NEXT: (99 100 6 6)
(equal (from-pe (reduce #'append (list penumber))) (loop for pe below 100 collect pe))
; CHECK-NEXT: T

;;; Only the active PEs take part.
(ppe (if (evenp penumber) (reduce-+ penumber) (reduce-min penumber)))
; CHECK-NEXT: #P(2450 1 2450 1 ...)
(ppe (when (< 0 penumber 4) (reduce (lambda (x y) (+ (* 10 x) y)) penumber)))
; CHECK-NEXT: #P(NIL 123 123 123 ...)
(ppe (list (exif (= penumber 2) 'yes 'no) (exif (< penumber 0) 'yes 'no)))
; CHECK-NEXT: #P((NIL NO) (NIL NO) (YES NO) (NIL NO) ...)
(ppe (unless (= penumber 2) (exif (= penumber 2) 'yes 'no)))
; CHECK-NEXT: #P(NO NO NIL NO ...)
