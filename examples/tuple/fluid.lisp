;;; Flow in a square cavity whose lid slides, by the Navier-Stokes equations for vorticity and
;;; stream function. Each PE holds one point of the grid. Run it with: tuple --pes=4096 fluid.lisp

(defconstant side (isqrt pecount))
(defconstant spacing (/ 1.0 (1- side)))
(defconstant viscosity 0.01)
(defconstant time-step (min 0.01 (/ (* 0.2 spacing spacing) viscosity)))
(defconstant sweeps 10)
(defvar *steps* 2000)

(defpeconstant row (floor penumber side))
(defpeconstant column (mod penumber side))
(defpeconstant is-inside (and (< 0 row (1- side)) (< 0 column (1- side))))
(defpeconstant is-lid (= row (1- side)))
(defpeconstant inward
  (cond ((= row 0) side) (is-lid (- side)) ((= column 0) 1) (t -1)))

(defpevar psi 0.0)
(defpevar omega 0.0)

(defpemacro east (field) `(peshift ,field 1))
(defpemacro west (field) `(peshift ,field -1))
(defpemacro north (field) `(peshift ,field ,side))
(defpemacro south (field) `(peshift ,field ,(- side)))
(defpemacro around (field) `(+ (east ,field) (west ,field) (north ,field) (south ,field)))

(defpefun relax-stream-function ()
  (when is-inside
    (dotimes (sweep sweeps)
      (setq psi (* 0.25 (+ (around psi) (* spacing spacing omega)))))))

(defpefun shed-vorticity ()
  (unless is-inside
    (setq omega (- (* (/ -2 (* spacing spacing)) (peshift psi inward))
                   (if is-lid (/ 2 spacing) 0.0)))))

(defpefun carry-vorticity ()
  (when is-inside
    (let ((advection (- (* (- (north psi) (south psi)) (- (east omega) (west omega)))
                        (* (- (east psi) (west psi)) (- (north omega) (south omega)))))
          (diffusion (* viscosity (- (around omega) (* 4 omega)))))
      (incf omega (* (/ time-step (* spacing spacing)) (- diffusion (* 0.25 advection)))))))

(defpefun advance (steps)
  (dotimes (step steps)
    (relax-stream-function)
    (shed-vorticity)
    (carry-vorticity)))

(defun describe-vortex ()
  (let* ((strength (reduce-min psi))
         (centre (some-penumber (= psi strength))))
    (format t "The vortex has strength ~,7F at row ~D, column ~D.~%"
            (- strength) (floor centre side) (mod centre side))))

(on-pes (advance *steps*))
(describe-vortex)
