;;; The special forms. The rest of Common Lisp's are macros, which the front end expands into these.
(in-package :tuple)

(define-form quote (object) (constant object))
(define-form function (name) (translate-function name scope))
(define-form progn (&rest forms) (translate-progn forms scope))
(define-form (the ext:truly-the) (type value) (declare (ignore type)) (translate value scope))
(define-form declare (&rest declarations)
  (refuse "~S cannot stand here." `(declare ,@declarations)))

(define-form %builtin (name &rest arguments)
  (apply #'call-builtin name (translate-all arguments scope)))

(define-form if (test then &optional else) `(:if () ,@(translate-all (list test then else) scope)))
(define-form exif (test then &optional else)
  `(:exif () ,@(translate-all (list test then else) scope)))

(defun case-test (key keys)
  (if (member keys '(t otherwise))
      t
      `(or ,@(loop for one in (if (listp keys) keys (list keys))
                   collect `(%builtin eql ,key ',one)))))

(define-form case (value &rest clauses)
  (let ((key (gensym)))
    (translate `(let ((,key ,value))
                  (cond ,@(loop for (keys . forms) in clauses
                                collect `(,(case-test key keys) (progn ,@forms)))))
               scope)))

;;; Variables

(defun translate-assignment (name value scope)
  (let ((meaning (variable-meaning name scope)))
    (cond ((functionp meaning) (translate `(setf ,(funcall meaning name nil) ,value) scope))
          ((local-p meaning) `(:set-local (,(assign-local meaning)) ,(translate value scope)))
          (t (is-special name '())
             `(:set-global (,(cell :variable name)) ,(constant name) ,(translate value scope))))))

(define-form setq (&rest pairs)
  (when (oddp (length pairs))
    (refuse "~S lacks a value." `(setq ,@pairs)))
  `(:progn () ,@(loop for (name value) on pairs by #'cddr
                      collect (translate-assignment name value scope))))

(defun normal-binding (binding)
  (destructuring-bind (name &optional value) (if (consp binding) binding (list binding))
    (list name value)))

(define-form let* (bindings &rest body)
  (multiple-value-bind (forms specials) (split-body body)
    (translate-in-turn (mapcar #'normal-binding bindings) specials scope forms)))

(define-form let (bindings &rest body)
  (multiple-value-bind (forms specials) (split-body body)
    (labels ((evaluate-from (bindings inner dynamic)
               (if bindings
                   (destructuring-bind (name value) (normal-binding (first bindings))
                     (let ((local (make-local)))
                       `(:let (,local) ,(translate value scope)
                          ,(if (is-special name specials)
                               (evaluate-from (rest bindings) inner (acons name local dynamic))
                               (evaluate-from (rest bindings) (extend inner :variable name local)
                                              dynamic)))))
                   (translate-in-turn dynamic specials inner forms))))
      (evaluate-from bindings scope '()))))

(define-form locally (&rest body) (translate `(let* () ,@body) scope))

;;; `setf` binds its one value so.
(define-form multiple-value-bind (names value &rest body)
  (when (rest names)
    (refuse "A PE form has only one value."))
  (translate `(let ((,(or (first names) (gensym)) ,value)) ,@body) scope))

(define-form multiple-value-prog1 (form &rest forms) (translate `(prog1 ,form ,@forms) scope))

(define-form symbol-macrolet (definitions &rest body)
  (loop for (name expansion) in definitions
        do (setf scope (extend scope :variable name (constantly expansion))))
  (translate `(locally ,@body) scope))

;;; Local functions and macros

(define-form macrolet (definitions &rest body)
  (loop for (name parameters . forms) in definitions
        do (setf scope (extend scope :function name (make-expander name parameters forms))))
  (translate `(locally ,@body) scope))

(defun translate-local-functions (definitions body scope are-recursive)
  (let* ((locals (loop repeat (length definitions) collect (make-local)))
         (inner (append (loop for (name) in definitions for local in locals
                              collect (list :function name local))
                        scope))
         (functions (loop for (name parameters . forms) in definitions
                          collect (translate-lambda name parameters forms
                                                    (if are-recursive inner scope))))
         (tree (translate `(locally ,@body) inner)))
    (when are-recursive
      (setf tree `(:progn () ,@(loop for local in locals for function in functions
                                     collect `(:set-local (,(assign-local local)) ,function))
                          ,tree)))
    (loop for local in locals for function in functions
          do (setf tree `(:let (,local) ,(if are-recursive (constant nil) function) ,tree)))
    tree))

(define-form flet (definitions &rest body) (translate-local-functions definitions body scope nil))
(define-form labels (definitions &rest body) (translate-local-functions definitions body scope t))

;;; Jumps

(defun target-of (space name scope)
  (or (lookup scope space name) (refuse "There is no ~(~A~) named ~S here." space name)))

(define-form block (name &rest forms)
  (let* ((target (make-local))
         (body (translate-progn forms (extend scope :block name target))))
    (if (local-is-used target) `(:block (,target) ,body) body)))

(define-form return-from (name &optional value)
  `(:return (,(use-local (target-of :block name scope))) ,(translate value scope)))

(define-form tagbody (&rest items)
  (let ((target (make-local))
        (segments (list '())))
    (dolist (item items)
      (if (consp item)
          (push item (first segments))
          (setf scope (extend scope :tag item (cons target (length segments)))
                segments (cons '() segments))))
    `(:tagbody (,target) ,@(loop for forms in (reverse segments)
                                 collect (translate-progn (reverse forms) scope)))))

(define-form go (tag)
  (destructuring-bind (target . segment) (target-of :tag tag scope)
    `(:go (,(use-local target) ,segment))))

;;; Reading another PE's value

;;; The PEs that have a value for `form`: those that have bound a variable, or else the active ones.
(defun translate-holders (form scope)
  (let ((meaning (and (symbolp form) (variable-meaning form scope))))
    (cond ((local-p meaning) `(:local (,(use-local (holders-of meaning)))))
          ((and (atom form) (not (functionp meaning))) (constant t))
          (t '(:active ())))))

(defun translate-read (primitive form where scope)
  (call-builtin primitive (translate form scope) (translate-holders form scope)
                (translate where scope)))

(define-form peref (value pe) (translate-read '%fetch value pe scope))
(define-form peshift (value offset) (translate-read '%rotate value offset scope))
