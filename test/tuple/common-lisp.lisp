; Ordinary Common Lisp gives Common Lisp's answer, or an error.
; RUN: tuple --pes=3 < %s 2>&1 | FileCheck %s --match-full-lines

;;; Lambda lists
(ppe (funcall (lambda (a &aux (b (* a 2)) c) (list a b c)) penumber))
; CHECK: #P((0 0 NIL) (1 2 NIL) (2 4 NIL))
(ppe (funcall (lambda (&key a) a) (if (= penumber 1) :b :a) 1))
; CHECK-NEXT: error: PE 1: The keyword :B is not one of (:A).
(ppe (funcall (lambda (&key a) a) :a))
; CHECK-NEXT: error: PE 0: The keyword :A lacks a value.
(ppe (list (funcall (lambda (&key a) a) :b 1 :a penumber :allow-other-keys t)
           (funcall (lambda (&key a &allow-other-keys) a) :b 1)))
; CHECK-NEXT: #P((0 NIL) (1 NIL) (2 NIL))

;;; Keywords of the library
(ppe (remove penumber (list 1 2 1) :count 1))
; CHECK-NEXT: #P((1 2 1) (2 1) (1 1))
(ppe (remove-if-not #'evenp (list penumber 3) :key #'1+))
; CHECK-NEXT: #P((3) (1 3) (3))
(ppe (assoc penumber '((0 . a) (1 . b)) :key #'1+))
; CHECK-NEXT: #P(NIL (0 . A) (1 . B))
(ppe (let ((seen (list (list 1)))) (pushnew (list penumber) seen :key #'car)))
; CHECK-NEXT: #P(((0) (1)) ((1)) ((2) (1)))
(ppe (member 1 (list 1 2) :test-not #'eql))
; CHECK-NEXT: error: PE 0: The keyword :TEST-NOT is not one of (:TEST :KEY).
(ppe (make-array 2 :initial-contents (list penumber 'b)))
; CHECK-NEXT: #P(#(0 B) #(1 B) #(2 B))
(ppe (make-array penumber :initial-contents #()))
; CHECK-NEXT: error: PE 1: #() does not have 1 element.
(ppe (+ penumber (aref (make-array 1 :element-type 'double-float) 0)))
; CHECK-NEXT: #P(0.0d0 1.0d0 2.0d0)

;;; Sequences and tables
(ppe (let ((list (list 0 0)) (vector (vector 0)))
       (setf (elt list 1) penumber (elt vector 0) penumber)
       (list list vector)))
; CHECK-NEXT: #P(((0 0) #(0)) ((0 1) #(1)) ((0 2) #(2)))
(ppe (let ((dotted (list* 1 2 penumber))) (rplacd (cdr (copy-list dotted)) 9) (copy-list dotted)))
; CHECK-NEXT: #P((1 2 . 0) (1 2 . 1) (1 2 . 2))
(some-pevalue (reverse "abc"))
; CHECK-NEXT: "cba"
(let ((table (make-hash-table :test #'equal)))
  (setf (gethash '(1 2) table) 'found)
  (ppe (gethash (list penumber 2) table 'missing)))
; CHECK-NEXT: #P(MISSING FOUND MISSING)

;;; The front end's special variables and symbol macros
(progn (defvar *scale* 10) (defpefun scaled (x) (* x *scale*)) (define-symbol-macro seven (+ 3 4)))
; CHECK-NEXT: SEVEN
(ppe (list (let ((*scale* penumber)) (scaled seven)) (scaled 1)))
; CHECK-NEXT: #P((0 10) (7 10) (14 10))

;;; Only a free name of the PEs sends `reduce` to them.
(defpevar weight (1+ penumber))
; CHECK-NEXT: WEIGHT
(list (reduce #'+ weight) (reduce #'+ (scaled 1)) (reduce #'+ (funcall #'scaled 2)))
; CHECK-NEXT: (6 30 60)
(list (reduce #'+ (loop for weight in '(1 2) collect weight))
      (reduce #'+ (mapcar (lambda (scaled) scaled) '(1 2)))
      (flet ((scaled (x) (* 2 x))) (reduce #'+ (mapcar #'scaled '(1 2)))))
; CHECK-NEXT: (3 3 6)

;;; Lexical variables that only a macro names, and symbol macros that the form does not use
(progn (defpemacro stretched (x) `(* factor ,x)) (defmacro moved (x) `(+ offset ,x))
       (set 'factor 100))
; CHECK-NEXT: 100
(let ((factor 7) (offset 1)) (ppe (moved (stretched penumber))))
; CHECK-NEXT: #P(1 8 15)
(let ((uses 0))
  (symbol-macrolet ((next (incf uses)))
    (list (pe-values 'next) (pe-values (let ((next 5)) next)) uses (pe-values next))))
; CHECK-NEXT: ((NEXT NEXT NEXT) (5 5 5) 0 (1 1 1))
(let ((late 4)) (defpemacro with (pair form) `(let (,pair) ,form)) (ppe (with (x late) (* x x))))
; CHECK-NEXT: #P(16 16 16)

;;; Types, places and printing
(some-pevalue (list (typecase (lambda ()) (function :yes)) (typep #'car 'function)
                    (typep 1 'function)))
; CHECK-NEXT: #<PE cons (:YES T NIL)>
(deftype mass () '(double-float 0d0))
; CHECK-NEXT: MASS
(some-pevalue (+ (aref (make-array 1 :element-type 'mass) 0) 1))
; CHECK-NEXT: 1.0d0
(ppe (let ((a 1) (b penumber)) (list (shiftf a b 9) a b)))
; CHECK-NEXT: #P((1 0 9) (1 1 9) (1 2 9))
(handler-case (on-pes (let ((x 1.5)) (check-type x integer))) (type-error () :refused))
; CHECK-NEXT: :REFUSED
(let ((short (make-array 5 :fill-pointer 2 :initial-element 1)))
  (list (pe-values (elt short 1)) (ignore-errors (pe-values (elt short 4)))))
; CHECK-NEXT: ((1 1 1) NIL)
(let ((nowhere (make-broadcast-stream))) (every-pe (let ((x (list 1))) (eq (print x nowhere) x))))
; CHECK-NEXT: T
