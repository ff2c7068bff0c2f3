;;; Gives the PEs their functions: primitives, the library, and those that the front end runs for
;;; them.
(in-package :tuple)

;;; These run on the front end, for one PE at a time.
(defparameter *serial-functions*
  '(expt tan asin acos atan sinh cosh tanh isqrt gcd lcm signum
    ffloor fceiling ftruncate fround numerator denominator rational realpart imagpart complex
    integer-length logcount random rationalp realp complexp keywordp
    char-upcase char-downcase alpha-char-p digit-char-p digit-char upper-case-p lower-case-p
    char schar string string= string< symbol-name))

;;; So do these, on copies of their arguments.
(defparameter *copying-functions*
  '(terpri format error equalp
    si:assert-failure si:ecase-error si:etypecase-error si:do-check-type))

(defun is-bignum (object) (typep object 'bignum))

(defun without-overflow (name function)
  (lambda (&rest arguments)
    (let ((result (apply function arguments)))
      (when (and (is-bignum result) (notany #'is-bignum arguments))
        (error 'fixnum-overflow :operation name :operands arguments))
      result)))

(defun fallback-of (name)
  (case name
    (max #'>)
    (min #'<)
    (%length #'length)
    (%aset #'si:aset)
    ((+ - * / 1+ 1- abs ash floor ceiling truncate round expt lcm)
     (without-overflow name (fdefinition name)))
    (t (and (eq (symbol-package name) (find-package :common-lisp)) (fdefinition name)))))

(defun install-primitives ()
  (loop for index from 0
        for text = (pes-primitive-name index)
        while text
        do (let ((name (intern text :tuple)))
             (install-function name (pes-make-primitive index name (fallback-of name))))))

(defun on-copies (function)
  (lambda (&rest arguments) (apply function (mapcar #'from-pe arguments))))

;;; A table may hold a PE's list itself, or an equal one of the front end.
(defun look-up (key table &optional default)
  (multiple-value-bind (value is-found) (gethash key table)
    (if is-found value (gethash (from-pe key) table default))))

(defun printer (function)
  (lambda (object &optional stream) (funcall function (from-pe object) stream) object))

(defun has-type (object type)
  (typep (if (is-handle object :function) #'identity (from-pe object)) (from-pe type)))

(defun zero-of (type)
  (loop for (kind zero) in `((double-float 0d0) (float 0f0) (character ,(code-char 0)) (t 0))
        when (subtypep (from-pe type) kind) return zero))

(defun install-builtins ()
  (let ((*is-builtin* t))
    (install-primitives)
    (install-function 'si:aset (gethash '%aset *functions*))
    (install-function '%equal #'equal)
    (install-function '%reverse #'reverse)
    (install-function '%elt #'elt)
    (install-function '%elt-set #'si:elt-set)
    (install-function '%zero-of-any #'zero-of)
    (install-function 'gethash #'look-up)
    (install-function 'typep #'has-type)
    (dolist (name '(print prin1 princ))
      (install-function name (printer (fdefinition name))))
    (dolist (name *serial-functions*)
      (install-function name (fallback-of name)))
    (dolist (name *copying-functions*)
      (install-function name (on-copies (fdefinition name))))
    (loop for (name parameters . body) in *library*
          do (define-function name parameters body))
    (defpeconstant penumber (%numbers))
    (define-variable 'pecount :constant pecount '() '())))
