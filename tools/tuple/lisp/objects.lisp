;;; References between the two heaps. The PEs know an object of ours by its number in a table, and
;;; we know one of theirs by a handle.
(in-package :tuple)

(defvar *front-objects* (make-array 256 :adjustable t :fill-pointer 0))
(defvar *front-numbers* (make-hash-table :test #'eql))
(defvar *vacant-numbers* '())

(defun estimated-bytes (object)
  (+ 256 (if (arrayp object) (* 8 (array-total-size object)) 0)))

(defun front-number (object)
  (or (gethash object *front-numbers*)
      (let ((number (or (pop *vacant-numbers*) (vector-push-extend nil *front-objects*))))
        (pes-note-allocation (estimated-bytes object))
        (setf (aref *front-objects* number) object
              (gethash object *front-numbers*) number))))

(defun front-object (number) (aref *front-objects* number))
(defun front-count () (length *front-objects*))

(defun forget-front-object (number)
  (when (remhash (shiftf (aref *front-objects* number) nil) *front-numbers*)
    (push number *vacant-numbers*)))

(defstruct (pe-object (:constructor make-handle (kind tag word)) (:copier nil))
  kind tag word)

;;; One handle for each object, so that `eq` works. The object lives as long as that does.
;;; The values are weak pointers, since ECL 21's weak tables give wrong objects after a collection.
(defvar *handles* (make-hash-table :test #'eql))

(defun handle (kind tag word)
  (let* ((key (+ (* 16 word) tag))
         (known (gethash key *handles*)))
    (or (and known (ext:weak-pointer-value known))
        (let ((handle (make-handle kind tag word)))
          (setf (gethash key *handles*) (ext:make-weak-pointer handle))
          handle))))

(defun held-handles (is-urgent)
  (when (and is-urgent (find :cons (held-handles nil) :key #'pe-object-kind))
    (ext:gc t))
  (loop for key being the hash-keys of *handles* using (hash-value pointer)
        when (or (ext:weak-pointer-value pointer) (not (remhash key *handles*))) collect it))

(defun is-handle (object kind)
  (and (pe-object-p object) (eq (pe-object-kind object) kind)))

(defun from-pe (object)
  "Copies the PE conses and PE vectors of OBJECT to the front end, shared parts and cycles too."
  (let ((copies (and (pe-object-p object) (make-hash-table :test #'eq :size 16)))
        (unfilled '()))
    (flet ((copy-of (part)
             (cond ((not (or (is-handle part :cons) (is-handle part :vector))) part)
                   ((gethash part copies))
                   (t (push part unfilled)
                      (setf (gethash part copies)
                            (if (is-handle part :cons) (list nil)
                                (make-array (pes-length part))))))))
      (prog1 (copy-of object)
        (loop while unfilled
              do (let* ((part (pop unfilled))
                        (copy (gethash part copies)))
                   (if (consp copy)
                       (setf (car copy) (copy-of (pes-car part))
                             (cdr copy) (copy-of (pes-cdr part)))
                       (dotimes (i (length copy))
                         (setf (svref copy i) (copy-of (pes-element part i)))))))))))

(defmethod print-object ((object pe-object) stream)
  (print-unreadable-object (object stream)
    (format stream "PE ~(~A~) ~S" (pe-object-kind object)
            (if (is-handle object :function)
                (or (pes-function-name object) 'lambda)
                (from-pe object)))))
