;;; Reads forms from a file or from the user.
(in-package :tuple)

(defun open-text (descriptor line-end)
  (ext:make-stream-from-fd descriptor :input :element-type 'character
                           :external-format (list :utf-8 line-end)))

;;; Lines may end in LF, CRLF or CR, of which ECL's :crlf fails on the last.
(defun copy-lines (input output)
  (loop for line = (read-line input nil) while line
        do (write-line (substitute #\Newline #\Return (string-right-trim '(#\Return) line))
                       output)))

(defun skip-byte-order-mark (stream)
  (when (eql (peek-char nil stream nil) (code-char #xfeff))
    (read-char stream)))

(defun complain (place condition)
  (fresh-line)
  (finish-output)
  (let ((*print-circle* t) (*print-length* 20) (*print-level* 6))
    (format *error-output* "~@[~A: ~]error: ~A~%" place
            (typecase condition
              (end-of-file "The input ends too early, as within a form.")
              (ext:stream-decoding-error "The text is not UTF-8.")
              (t (text-of condition)))))
  (finish-output *error-output*))

;;; Gives the condition that ended `work`, or NIL. There is no debugger to enter.
(defun trouble-in (work)
  (let ((ext:*invoke-debugger-hook* (lambda (condition hook)
                                      (declare (ignore hook))
                                      (return-from trouble-in condition))))
    (handler-case (progn (funcall work) nil)
      (serious-condition (condition) condition))))

(defun skip-to-form (stream text)
  (loop for next = (peek-char t stream nil)
        for start = (file-position stream)
        do (cond ((eql next #\;) (read-line stream))
                 ((and next (string= "#|" text :start2 start :end2 (+ start 2)))
                  (file-position stream (+ start 2))
                  (funcall (get-dispatch-macro-character #\# #\|) stream #\| nil))
                 (t (return next)))))

(defun run-file (path input)
  (let* ((text (make-string-output-stream))
         (start nil)
         (trouble
           (trouble-in
            (lambda ()
              (skip-byte-order-mark input)
              (copy-lines input text)
              (setf text (get-output-stream-string text))
              (let* ((stream (make-string-input-stream text))
                     (*load-pathname* (ignore-errors (merge-pathnames path)))
                     (*load-truename* (ignore-errors (truename path))))
                (loop while (skip-to-form stream text)
                      do (setf start (file-position stream))
                         (eval (read stream nil))))))))
    (when trouble
      (complain (format nil "~A:~D" path
                        (1+ (count #\Newline
                                   (if (stringp text) text (get-output-stream-string text))
                                   :end start)))
                trouble))
    (if trouble 1 0)))

(defun answer (form)
  (setf - form)
  (let ((results (multiple-value-list (eval form))))
    (shiftf +++ ++ + form)
    (shiftf /// // / results)
    (shiftf *** ** * (first results))
    (format t "~&~{~S~%~}" results)))

(defun converse (input is-terminal)
  (let ((*standard-input* input))
    (if is-terminal
        (format t "TUPLE on ~D PEs~%" pecount)
        (trouble-in (lambda () (skip-byte-order-mark input))))
    (loop (when is-terminal (write-string ">"))
          (finish-output)
          (let* ((form input)
                 (trouble (trouble-in (lambda ()
                                        (when (eq (setf form (read input nil input)) input)
                                          (return 0))
                                        (answer form)))))
            (when trouble
              (complain nil trouble)
              ;; What follows a fault in the text makes no sense by itself.
              (when (eq form input)
                (trouble-in (lambda () (read-line input nil)))))))))

;;; Our `reduce` is a macro, so #'reduce must be read as Common Lisp's.
(defun read-function (stream character argument)
  (declare (ignore character argument))
  (let ((name (read stream t nil t)))
    (list 'function (if (eq name 'reduce) 'cl:reduce name))))

(defun prepare-user ()
  (setf *package* (find-package :common-lisp-user)
        *print-pretty* nil
        *load-verbose* nil
        *readtable* (copy-readtable))
  (shadowing-import 'reduce)
  (use-package :tuple)
  (set-dispatch-macro-character #\# #\' #'read-function)
  ;; So that users may have their own `abs`.
  (ext:package-lock :common-lisp nil))

(defun main (pes cells path descriptor is-terminal)
  (setf pecount pes)
  (let ((trouble (trouble-in (lambda ()
                               (unless (pes-start pes cells)
                                 (error "There is no memory for ~D PEs." pes))
                               (install-builtins)))))
    (prepare-user)
    (prog1 (cond (trouble (complain "tuple" trouble) 1)
                 (path (run-file path (open-text descriptor :lf)))
                 (t (converse (open-text descriptor :crlf) is-terminal)))
      (finish-output))))
