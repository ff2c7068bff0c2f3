;;; What names mean in a PE form.
(in-package :tuple)

(defvar *global-kinds* (make-hash-table :test #'eq) "For each PE variable, :special or :constant.")
(defvar *global-macros* '() "Records of the form that ECL's macro environments have.")
(defvar *generation* 0 "Changes when a form might be translated differently.")
(defvar *is-builtin* nil "Whether calls go to functions as they were at the start.")

;;; A lambda expression, and the variables of outer ones that it uses.
(defstruct routine outer captured)
(defvar *routine*)

;;; A variable, a local function, or the target of jumps. `holders` is a variable for the set of PEs
;;; that bound this one, if it is assigned or another PE reads it.
(defstruct (local (:constructor make-local (&aux (routine *routine*))))
  routine is-used is-assigned is-captured holders)

;;; A scope is a list of (space name meaning).
(defun extend (scope space name meaning) (cons (list space name meaning) scope))

(defun lookup (scope space name)
  (third (find-if (lambda (entry) (and (eq (first entry) space) (equal (second entry) name)))
                  scope)))

;;; A local, :special, the expander of a symbol macro, or NIL for a global variable.
(defun variable-meaning (name scope)
  (or (lookup scope :variable name)
      (and (symbolp name) (not (gethash name *global-kinds*))
           (multiple-value-bind (expansion is-macro) (macroexpand-1 name)
             (and is-macro (constantly expansion))))))

(defun use-local (local)
  (setf (local-is-used local) t)
  (loop for routine = *routine* then (routine-outer routine)
        until (eq routine (local-routine local))
        do (setf (local-is-captured local) t)
           (pushnew local (routine-captured routine)))
  local)

(defun holders-of (local)
  (or (local-holders local)
      (let ((*routine* (local-routine local)))
        (setf (local-holders local) (make-local)))))

(defun assign-local (local)
  (setf (local-is-assigned local) t)
  (holders-of local)
  (use-local local))

(defun is-special (name declared)
  (unless (and (symbolp name) (not (constantp name))
               (not (eq (gethash name *global-kinds*) :constant)))
    (refuse "~S cannot be a variable." name))
  (or (member name declared) (gethash name *global-kinds*) (si:specialp name)))

;;; For `macroexpand` and `setf`. A local function hides a macro, and a variable a symbol macro.
(defun macro-environment (scope)
  (cons (loop for (space name meaning) in scope
              when (eq space :variable)
                collect (if (functionp meaning) (list name 'si::symbol-macro meaning)
                            (list name nil t)))
        (nconc (loop for (space name meaning) in scope
                     when (eq space :function)
                       collect (if (functionp meaning)
                                   (list name 'si::macro meaning)
                                   (list name 'function)))
               *global-macros*)))

(defun make-expander (name parameters body)
  (coerce (si::expand-defmacro name parameters body) 'function))

;;; Gives the forms, and the names that are declared special. Other declarations change nothing.
(defun split-body (body &optional may-have-text)
  (multiple-value-bind (declarations forms text specials)
      (si:process-declarations body may-have-text)
    (declare (ignore declarations text))
    (values forms specials)))
