;;; What goes wrong on a PE becomes a condition that names it, and is of the standard type too.
(in-package :tuple)

(define-condition pe-error (error)
  ((pe :initarg :pe :reader pe-error-pe)
   (cause :initarg :cause :reader pe-error-cause)))

(define-condition fixnum-overflow (arithmetic-error) ()
  (:report (lambda (condition stream)
             (format stream "~S overflows the fixnums."
                     (cons (arithmetic-error-operation condition)
                           (arithmetic-error-operands condition))))))

(defun text-of (condition)
  (typecase condition
    ;; ECL has no words for these.
    ((and arithmetic-error (not pe-error) (not fixnum-overflow))
     (format nil "~@(~A~)." (substitute #\Space #\- (string (type-of condition)))))
    (t (princ-to-string condition))))

(defmethod print-object :around ((condition pe-error) stream)
  (if *print-escape*
      (call-next-method)
      (format stream "PE ~D: ~A" (pe-error-pe condition) (text-of (pe-error-cause condition)))))

(define-condition pe-type-error (pe-error type-error) ())
(define-condition pe-arithmetic-error (pe-error arithmetic-error) ())
(define-condition pe-division-by-zero (pe-error division-by-zero) ())
(define-condition pe-floating-point-overflow (pe-error floating-point-overflow) ())
(define-condition pe-unbound-variable (pe-error unbound-variable) ())
(define-condition pe-undefined-function (pe-error undefined-function) ())
(define-condition pe-storage-condition (pe-error storage-condition) ())

(define-condition exhaustion (simple-error storage-condition) ())

(defun blame (pe cause)
  (flet ((make (type &rest details) (apply #'make-condition type :pe pe :cause cause details)))
    (typecase cause
      (type-error (make 'pe-type-error :datum (type-error-datum cause)
                                       :expected-type (type-error-expected-type cause)))
      (division-by-zero (make 'pe-division-by-zero))
      (floating-point-overflow (make 'pe-floating-point-overflow))
      (arithmetic-error (make 'pe-arithmetic-error))
      (unbound-variable (make 'pe-unbound-variable :name (cell-error-name cause)))
      (undefined-function (make 'pe-undefined-function :name (cell-error-name cause)))
      (storage-condition (make 'pe-storage-condition))
      (t (make 'pe-error)))))

;;; pes/pes.h lists the failures.
(defun cause-of (failure culprit detail)
  (flet ((say (type text &rest arguments)
           (make-condition type :format-control text :format-arguments arguments))
         (not-a (type) (make-condition 'type-error :datum culprit :expected-type type)))
    (ecase failure
      (:index (not-a `(integer 0 (,detail))))
      (:function (not-a 'function))
      (:undefined (make-condition 'undefined-function :name culprit))
      (:unassignable (say 'simple-error "~S is no PE variable; make it one with DEFPEVAR." culprit))
      (:arguments (say 'simple-error "~S cannot take ~D argument~:P." culprit detail))
      (:inactive (say 'simple-error "PE ~D has no such value, as it was inactive." culprit))
      (:stranger (say 'simple-error "~S was made while this PE was inactive." culprit))
      (:exit (say 'simple-error "The block or tagbody to jump to has ended."))
      (:interrupt (say 'simple-error "Interrupted."))
      (:cells (say 'exhaustion "The heap is exhausted: all ~D cells are in use." detail))
      (:memory (say 'exhaustion "Memory is exhausted at ~D MiB." (ash detail -20)))
      (:depth (say 'exhaustion "Calls are nested too deep~@[, in ~S~]." culprit)))))

(define-condition bad-pe-form (simple-error program-error) ())

(defun refuse (text &rest arguments)
  (error 'bad-pe-form :format-control text :format-arguments arguments))
