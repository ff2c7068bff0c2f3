;;; The forms with which the front end defines things on the PEs and has them work.
(in-package :tuple)

(defun forget-macro (name)
  (setf *global-macros* (remove name *global-macros* :key #'first))
  (incf *generation*))

(defun install-function (name function)
  (apply #'store-in-cells function (cell :function name)
         (and *is-builtin* (list (cell :builtin name))))
  (setf (gethash name *functions*) function)
  name)

(defun define-function (name parameters body)
  (when (or (gethash name *special-forms*) (not (si:valid-function-name-p name)))
    (refuse "~S cannot name a PE function." name))
  (forget-macro name)
  (let ((earlier (gethash name *functions*)))
    ;; The name must hide a macro in the function's own body too.
    (setf (gethash name *functions*) (or earlier t))
    (install-function name (unwind-protect (make-pe-function name parameters body)
                             (unless earlier (remhash name *functions*))))))

(defmacro defpefun (name parameters &body body) `(define-function ',name ',parameters ',body))
(defmacro defpfun (name parameters &body body) `(defpefun ,name ,parameters ,@body))

(defun define-macro (name parameters body)
  (let ((expander (make-expander name parameters body)))
    (forget-macro name)
    (push (list name 'si::macro expander) *global-macros*)
    name))

(defmacro defpemacro (name parameters &body body) `(define-macro ',name ',parameters ',body))

(defun symbols-in (form)
  (let ((seen (make-hash-table :test #'eq :size 64))
        (pending (list form)))
    (loop while pending
          for part = (pop pending)
          for is-new = (not (shiftf (gethash part seen) t))
          when (and is-new (symbolp part)) collect part
          when (and is-new (consp part)) do (setf pending (list* (car part) (cdr part) pending)))))

(defun record-of (name records)
  (find name records :key (lambda (record) (and (consp record) (first record)))))

;;; Those of `names` that are lexical variables of the front end, or its local symbol macros.
(defun lexicals-among (names environment)
  (loop for name in names
        for record = (record-of name (first environment))
        when (and record (not (constantp name)) (not (member (second record) '(special :special))))
          collect name))

(defun is-symbol-macro (name environment) (nth-value 1 (macroexpand-1 name environment)))

(defun names-used-by (form names)
  (let* ((*routine* (make-routine))
         (scope (loop for name in names collect (list :variable name (make-local)))))
    (translate form scope)
    (loop for (nil name local) in scope when (local-is-used local) collect name)))

;;; The lexicals that `form` may use. A trial finds those that only its macros name. Since a macro
;;; may be defined later, variables that it merely mentions count too.
(defun lexicals-in (form environment)
  (let ((mentioned (lexicals-among (symbols-in form) environment))
        (visible (lexicals-among (loop for record in (first environment)
                                       when (consp record) collect (first record))
                                 environment)))
    (handler-case (and visible
                       (union (names-used-by form visible)
                              (remove-if (lambda (name) (is-symbol-macro name environment))
                                         mentioned)))
      (error () mentioned))))

(defun define-variable (name kind form names values)
  (unless (and (symbolp name) (not (constantp name))
               (or *is-builtin* (not (member name '(penumber pecount)))))
    (refuse "~S cannot name a PE variable." name))
  (run (make-pe-function nil names (list `(progn ,form))
                         (lambda (value) `(:define (,(cell :variable name)) ,value)))
       values)
  (setf (gethash name *global-kinds*) kind)
  (incf *generation*)
  name)

(defun variable-definition (name kind form environment)
  (let ((names (lexicals-in form environment)))
    `(define-variable ',name ,kind ',form ',names (list ,@names))))

(defmacro defpevar (name &optional form text &environment environment)
  (declare (ignore text))
  (variable-definition name :special form environment))

(defmacro defpeconstant (name form &optional text &environment environment)
  (declare (ignore text))
  (variable-definition name :constant form environment))

;;; `cache` holds the generation in which the form was last translated, and the result.
(defun run-form (cache form names values)
  (unless (eql (car cache) *generation*)
    (setf (cdr cache) (make-pe-function nil names (list form))
          (car cache) *generation*))
  (run (cdr cache) values)
  (values))

(defmacro on-pes (&body forms &environment environment)
  "Evaluates FORMS on all PEs, and gives no values."
  (let ((names (lexicals-in `(progn ,@forms) environment)))
    `(run-form (load-time-value (list nil)) '(progn ,@forms) ',names (list ,@names))))

(defun results (count) (loop for pe below (min count pecount) collect (pes-result pe)))

(defmacro pe-values (form)
  "The list of FORM's values on all PEs."
  `(progn (on-pes ,form) (results pecount)))

(defvar *ppe-length* 4 "The number of values that `ppe` prints, or NIL for all.")

(defun print-results ()
  (let ((shown (mapcar #'from-pe (results (or *ppe-length* pecount)))))
    (format t "~&#P(~{~S~^ ~}~:[~; ...~])~%" shown (< (length shown) pecount))
    (values)))

(defmacro ppe (form) `(progn (on-pes ,form) (print-results)))

(defmacro reduced (form) `(progn (on-pes ,form) (pes-result 0)))

(macrolet ((define-reductions (&rest names)
             `(progn ,@(loop for name in names
                             collect `(setf (get ',name 'is-reduction) t)
                             collect `(defmacro ,name (form) (list 'reduced (list ',name form)))))))
  (define-reductions some-pe some-penumber some-pevalue every-pe not-any-pe not-every-pe
    reduce-max reduce-min reduce-char-max reduce-char-min
    reduce-logand reduce-logior reduce-logxor reduce-+ reduce-*))

;;; Leaves out quotations, and what the front end has the PEs evaluate.
(defun symbols-in-code (form)
  (cond ((atom form) (and (symbolp form) (list form)))
        ((or (member (first form) '(quote pe-values on-pes ppe reduce))
             (and (symbolp (first form)) (get (first form) 'is-reduction)))
         '())
        (t (loop for parts on form nconc (symbols-in-code (first parts))))))

;;; #'f expands no macro, as (f) does.
(defun with-calls-of (functions form)
  (cond ((or (atom form) (eq (first form) 'quote)) form)
        ((and (eq (first form) 'function) (consp (rest form)) (member (second form) functions))
         (rest form))
        (t (cons (with-calls-of functions (first form)) (with-calls-of functions (rest form))))))

(defmacro note-free-name () (throw 'free-name t))

;;; ECL's compiler knows what `form` binds itself: it expands these macros only where it does not.
(defun uses-any (form variables functions)
  (catch 'free-name
    (not (ignore-errors
          (coerce `(lambda ()
                     (symbol-macrolet ,(loop for name in variables collect `(,name (note-free-name)))
                       (macrolet ,(loop for name in functions
                                        collect `(,name (&rest arguments) '(note-free-name)))
                         ,(with-calls-of functions form))))
                  'function)))))

(defun is-pe-form (form environment)
  (loop with lexicals = (lexicals-among (symbols-in form) environment)
        for name in (remove-duplicates (symbols-in-code form))
        when (and (gethash name *global-kinds*) (not (boundp name)) (not (member name lexicals)))
          collect name into variables
        when (and (gethash name *functions*) (not (fboundp name))
                  (not (record-of name (rest environment))))
          collect name into functions
        finally (return (and (or variables functions) (uses-any form variables functions)))))

;;; Common Lisp has a function of this name, which it stays unless the PEs alone can give the data.
(defmacro reduce (function data &rest keys &environment environment)
  (if (and (not keys) (or (numberp data) (is-pe-form data environment)))
      `(reduced (reduce ,function ,data))
      `(cl:reduce ,function ,data ,@keys)))
