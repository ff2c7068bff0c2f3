;;; The solver of examples/tuple/fluid.lisp in plain Common Lisp, with the same order of operations.
;;; The caller defines the constant `side`. The feature :declared adds types and drops all checks.
#+declared (declaim (optimize (speed 3) (safety 0) (debug 0)))

(eval-when (:compile-toplevel :load-toplevel :execute)
  (defconstant spacing (/ 1.0 (1- side)))
  (defconstant viscosity 0.01)
  (defconstant time-step (min 0.01 (/ (* 0.2 spacing spacing) viscosity)))
  (defconstant sweeps 10))

(deftype field () `(simple-array single-float (,(* side side))))
(defun make-field () (make-array (* side side) :element-type 'single-float :initial-element 0.0))

(defmacro index (form) #+declared `(the fixnum ,form) #-declared form)
(defmacro at (field &optional (offset 0)) `(aref ,field (index (+ point ,offset))))
(defmacro east (field) `(at ,field 1))
(defmacro west (field) `(at ,field -1))
(defmacro north (field) `(at ,field ,side))
(defmacro south (field) `(at ,field ,(- side)))
(defmacro around (field) `(+ (east ,field) (west ,field) (north ,field) (south ,field)))

(defmacro do-points ((first end stride) &body body)
  `(do ((point (index ,first) (index (+ point ,stride))) (end (index ,end))) ((>= point end))
     #+declared (declare (fixnum point end))
     ,@body))

(defmacro do-inside (&body body)
  `(do-points (,side ,(* side (1- side)) ,side)
     (do-points ((+ point 1) (+ point ,(1- side)) 1) ,@body)))

(defun relax-stream-function (psi omega next)
  #+declared (declare (type field psi omega next))
  (do-inside (setf (at next) (* 0.25 (+ (around psi) (* #.(* spacing spacing) (at omega)))))))

(defun shed-vorticity (psi omega)
  #+declared (declare (type field psi omega))
  (macrolet ((wall (first stride inward drag)
               `(do-points (,first (+ ,first (* side ,stride)) ,stride)
                  (setf (at omega) (- (* #.(/ -2 (* spacing spacing)) (at psi ,inward)) ,drag)))))
    (wall 0 #.side 1 0.0)
    (wall #.(1- side) #.side -1 0.0)
    (wall 0 1 #.side 0.0)
    (wall #.(* side (1- side)) 1 #.(- side) #.(/ 2 spacing))))

(defun carry-vorticity (psi omega next)
  #+declared (declare (type field psi omega next))
  (do-inside
    (let ((advection (- (* (- (north psi) (south psi)) (- (east omega) (west omega)))
                        (* (- (east psi) (west psi)) (- (north omega) (south omega)))))
          (diffusion (* #.viscosity (- (around omega) (* 4.0 (at omega))))))
      #+declared (declare (single-float advection diffusion))
      (setf (at next) (+ (at omega) (* #.(/ time-step (* spacing spacing))
                                       (- diffusion (* 0.25 advection))))))))

(defun solve (steps)
  (let ((psi (make-field)) (next-psi (make-field)) (omega (make-field)) (next-omega (make-field)))
    (dotimes (step steps psi)
      (dotimes (sweep sweeps)
        (relax-stream-function psi omega next-psi)
        (rotatef psi next-psi))
      (shed-vorticity psi omega)
      (carry-vorticity psi omega next-omega)
      (rotatef omega next-omega))))
