;;; Runs on the PEs, what they ask of us meanwhile, and the names of their global cells.
(in-package :tuple)

(defvar pecount)
(defvar *is-running* nil)
(defvar *served-pe* 0)

;;; An error is signalled once the PEs are at rest, so that its handlers can use them.
(defun with-pes (work)
  (when *is-running*
    (error "A function that the PEs have called cannot use the PEs."))
  (handler-case (let ((*is-running* t))
                  (pes-occupy)
                  (unwind-protect (funcall work)
                    (pes-reset)))
    (serious-condition (cause)
      (error (blame *served-pe* cause)))))

(defun download (tree) (with-pes (lambda () (pes-make-function tree))))
(defun run (function arguments) (with-pes (lambda () (pes-run function arguments))))

(defun serve-failure (pe failure culprit detail)
  (setf *served-pe* pe)
  (error (cause-of failure culprit detail)))

(defun serve-call (pe function arguments)
  (setf *served-pe* pe)
  (values (apply (the function (if (functionp function)
                                   function
                                   (error (cause-of :function function 0))))
                 arguments)))

(defun serve-value (pe symbol no-arguments)
  (declare (ignore no-arguments))
  (setf *served-pe* pe)
  (symbol-value symbol))

(defvar *functions* (make-hash-table :test #'equal) "The PE function of each name.")

(defun serve-function (pe symbol no-arguments)
  (declare (ignore no-arguments))
  (or (gethash symbol *functions*) (serve-failure pe :undefined symbol 0)))

(defvar *cells* (make-hash-table :test #'equal))

;;; The space is :variable, :function, or :builtin for a function as it was at the start.
(defun cell (space name)
  (let ((key (cons space name)))
    (or (gethash key *cells*)
        (setf (gethash key *cells*) (hash-table-count *cells*)))))

(defun store-in-cells (value &rest cells)
  (run (download `(:lambda (0 0 0 0) (:constant nil)
                    (:progn () ,@(loop for cell in cells
                                       collect `(:define (,cell) (:constant ,value))))))
       '()))
