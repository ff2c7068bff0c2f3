;;; What the three Lisps share: the time goes to standard error, and a check to standard output.
(defmacro timed (form)
  `(let ((start (get-internal-real-time)))
     (prog1 ,form
       (format *error-output* "~,6F~%"
               (/ (- (get-internal-real-time) start) 1d0 internal-time-units-per-second)))))

(defun print-check (psi)
  (format t "~D~%" (loop for x in (coerce psi 'list) sum (truncate (* x 1e9)))))
