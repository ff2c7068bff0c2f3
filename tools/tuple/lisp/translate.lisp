;;; Turns a PE form into a tree, expanding its macros and resolving its names. The tree has the
;;; nodes of pes/pes.h, except that locals stand for slots.
(in-package :tuple)

(defvar *special-forms* (make-hash-table :test #'eq))
(defvar *nesting* 0)
(defconstant +most-nesting+ 2000)
(defconstant +most-arguments+ 256)

(defun check-parts (form parameters)
  (let ((least (or (position-if (lambda (name) (member name lambda-list-keywords)) parameters)
                   (length parameters)))
        (most (unless (member '&rest parameters) (length (remove '&optional parameters)))))
    (unless (<= least (length (rest form)) (or most (length form)))
      (refuse "~S does not have the form ~A." form (cons (first form) parameters)))))

(defmacro define-form (names parameters &body body)
  `(let ((translator (lambda (form scope)
                       (declare (ignorable scope))
                       (check-parts form ',parameters)
                       (destructuring-bind ,parameters (rest form) ,@body))))
     (dolist (name ',(if (listp names) names (list names)))
       (setf (gethash name *special-forms*) translator))))

(defun constant (object) `(:constant ,object))

(defun translate-all (forms scope)
  (mapcar (lambda (form) (translate form scope)) forms))

(defun translate-progn (forms scope)
  (if (rest forms) `(:progn () ,@(translate-all forms scope)) (translate (first forms) scope)))

(defun global-function (name space)
  (let ((name (if (eq name 'cl:reduce) 'reduce name)))
    `(:function (,(cell space name)) ,(constant name))))

(defun call-builtin (name &rest arguments)
  `(:call () ,(global-function name :builtin) ,@arguments))

(defun translate-variable (name scope)
  (let ((meaning (variable-meaning name scope)))
    (cond ((local-p meaning) `(:local (,(use-local meaning))))
          ((functionp meaning) (translate (funcall meaning name nil) scope))
          ((and (constantp name) (not (gethash name *global-kinds*)))
           (constant (symbol-value name)))
          (t `(:global (,(cell :variable name)) ,(constant name))))))

;;; Gives `continue` the scope with `name` bound to the tree `value`, and binds it around the
;;; result.
(defun translate-binding (name value specials scope continue)
  (if (is-special name specials)
      `(:bind (,(cell :variable name)) ,value
              ,(funcall continue (extend scope :variable name :special)))
      (let ((local (make-local)))
        `(:let (,local) ,value ,(funcall continue (extend scope :variable name local))))))

;;; Each binding is (name form), or (name . local) for a value that is at hand.
(defun translate-in-turn (bindings specials scope forms)
  (if bindings
      (destructuring-bind (name . source) (first bindings)
        (translate-binding
         name
         (if (local-p source) `(:local (,source)) (translate (first source) scope))
         specials scope
         (lambda (scope) (translate-in-turn (rest bindings) specials scope forms))))
      (dolist (name specials (translate-progn forms scope))
        (setf scope (extend scope :variable name :special)))))

;;; As bindings for `translate-in-turn`: a parameter that may be left out, and its flag.
(defun default-bindings (name default flag is-given value)
  `((,name (if ,is-given ,value ,default)) ,@(and flag `((,flag (if ,is-given t nil))))))

;;; `keys` has four items for each parameter, its keyword first.
(defun keyword-check (arguments keys)
  `(if ,arguments
       (%builtin %check-keys ,arguments ,@(loop for key in keys by #'cddddr collect `',key))))

;;; Gives the names of the slots that a call fills, the bindings that follow, and three counts.
(defun parse-parameters (parameters)
  (multiple-value-bind (required optional rest has-keys keys allows-others auxiliaries)
      (si:process-lambda-list parameters 'function)
    (let ((names '()) (bindings '()) (list (gensym)))
      (flet ((slot (&optional (name (gensym))) (first (push name names)))
             (bind (more) (setf bindings (append bindings more))))
        (dolist (name (rest required))
          (if (is-special name '()) (bind `((,name ,(slot)))) (slot name)))
        (loop for (name default flag) on (rest optional) by #'cdddr
              for slot = (slot)
              do (bind (default-bindings name default flag `(%builtin %is-given ,slot) slot)))
        (when (or rest has-keys)
          (slot list)
          (bind (and rest `((,rest ,list)))))
        (when (and has-keys (not allows-others))
          (bind `((,(gensym) ,(keyword-check list (rest keys))))))
        (loop for (key name default flag) on (rest keys) by #'cddddr
              for tail = (gensym)
              do (bind `((,tail (%builtin %key ,list ',key))
                         ,@(default-bindings name default flag tail `(%builtin cadr ,tail)))))
        (bind (loop for (name form) on auxiliaries by #'cddr collect (list name form))))
      (values (reverse names) bindings
              (list (first required) (first optional) (if (or rest has-keys) 1 0))))))

(defun translate-lambda (name parameters body scope)
  (multiple-value-bind (forms specials) (split-body body t)
    (multiple-value-bind (names bindings counts) (parse-parameters parameters)
      (let* ((*routine* (make-routine :outer *routine*))
             (locals (loop for name in names
                           collect (make-local) into locals
                           do (setf scope (extend scope :variable name (first (last locals))))
                           finally (return locals)))
             (rebound (loop for name in names for local in locals
                            when (member name specials) collect (cons name local))))
        `(:lambda (,*routine* ,locals ,counts) ,(constant name)
           ,(translate-in-turn (append rebound bindings) specials scope
                               (if name
                                   `((block ,(si:function-block-name name) ,@forms)) forms)))))))

(defun translate-function (name scope)
  (cond ((and (consp name) (eq (first name) 'lambda))
         (translate-lambda nil (second name) (cddr name) scope))
        ((not (si:valid-function-name-p name)) (refuse "~S is no function name." name))
        ((local-p (lookup scope :function name))
         `(:local (,(use-local (lookup scope :function name)))))
        (t (global-function name (if *is-builtin* :builtin :function)))))

;;; A PE function hides a macro of the front end.
(defun expander-of (name scope)
  (let ((meaning (lookup scope :function name)))
    (cond (meaning (and (functionp meaning) meaning))
          ((assoc name *global-macros*) (third (assoc name *global-macros*)))
          ((not (or (gethash name *functions*) (get name 'is-reduction))) (macro-function name)))))

(defun translate-list (form scope)
  (let* ((head (first form))
         (special (and (not (lookup scope :function head)) (gethash head *special-forms*)))
         (expander (and (symbolp head) (expander-of head scope))))
    (cond ((not (ignore-errors (list-length form))) (refuse "A PE form must be a proper list."))
          (special (funcall special form scope))
          (expander (translate (funcall expander form (macro-environment scope)) scope))
          ((and (symbolp head) (special-operator-p head)) (refuse "The PEs have no ~S." head))
          ((> (length (rest form)) +most-arguments+)
           (refuse "A PE function takes at most ~D arguments." +most-arguments+))
          (t `(:call () ,(translate-function head scope) ,@(translate-all (rest form) scope))))))

(defun translate (form scope)
  (let ((*nesting* (1+ *nesting*)))
    (cond ((> *nesting* +most-nesting+)
           (refuse "PE forms may be nested at most ~D deep." +most-nesting+))
          ((symbolp form) (translate-variable form scope))
          ((atom form) (constant form))
          (t (translate-list form scope)))))
