;;; Compiles the front end into libtuple-lisp.a in the current folder.
(require :cmp)

;;; Debug information would name the folder of the build.
(setf c:*user-cc-flags* "-g0")

(defun compile-part (name)
  (let ((source (make-pathname :name name :defaults *load-truename*))
        (*compile-verbose* nil)
        (*load-verbose* nil))
    (multiple-value-bind (object has-warnings has-failed)
        (compile-file source :system-p t :output-file (merge-pathnames (format nil "~A.o" name)))
      (declare (ignore has-warnings))
      (when has-failed
        (ext:quit 1))
      (load source)
      object)))

(c:build-static-library
 "tuple-lisp"
 :init-name "start_tuple_lisp"
 :lisp-files (mapcar #'compile-part '("package" "objects" "conditions" "machine" "scope" "translate"
                                      "forms" "emit" "interface" "library" "builtins" "top")))
