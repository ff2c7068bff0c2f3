;;; Gives the locals of a tree their slots. A closure takes copies of those that it uses, so one
;;; that is assigned too lives in a box.
(in-package :tuple)

(defvar *slots* '() "The locals in scope, from the last slot to the first.")
(defvar *most-slots* 0)

(defun slot-of (local) (1- (length (member local *slots*))))
(defun is-boxed (local) (and (local-is-assigned local) (local-is-captured local)))
(defun emit-slot (local) `(:local (,(slot-of local))))

(defmacro with-slots-for (locals &body body)
  `(let ((*slots* (revappend ,locals *slots*)))
     (setf *most-slots* (max *most-slots* (length *slots*)))
     ,@body))

(defun with-holders (local body)
  (if (local-holders local) `(:let (,(local-holders local)) (:active ()) ,body) body))

(defun emit-let (local value body is-used)
  (let ((value (emit value t)))
    (with-slots-for (list local)
      `(:let (,(slot-of local)) ,(if (is-boxed local) (call-builtin '%box value) value)
         ,(emit (with-holders local body) is-used)))))

(defun emit-lambda (routine parameters counts name body)
  (let ((captured (routine-captured routine)))
    (destructuring-bind (slots body)
        (let ((*slots* '()) (*most-slots* 0))
          (with-slots-for (append captured parameters)
            (let ((body (emit (cl:reduce #'with-holders parameters :from-end t
                                         :initial-value body) t)))
              (dolist (local (remove-if-not #'is-boxed parameters) (list *most-slots* body))
                (setf body
                      `(:let (,(slot-of local)) ,(call-builtin '%box (emit-slot local)) ,body))))))
      `(:lambda (,@counts ,slots) ,name ,body ,@(mapcar #'emit-slot captured)))))

(defun emit (tree is-used)
  (destructuring-bind (op numbers &rest children) tree
    (flet ((emit-children (are-used) (loop for child in children collect (emit child are-used))))
      (case op
        ((:constant :global :function) tree)
        (:local (let ((slot (emit-slot (first numbers))))
                  (if (is-boxed (first numbers)) (call-builtin '%unbox slot) slot)))
        (:set-local (if (is-boxed (first numbers))
                        (call-builtin '%set-box (emit-slot (first numbers))
                                      (emit (first children) t))
                        `(:set-local (,(slot-of (first numbers))
                                      ,(slot-of (local-holders (first numbers))))
                                     ,@(emit-children t))))
        (:let (emit-let (first numbers) (first children) (second children) is-used))
        (:progn `(:progn () ,@(loop for (child . more) on children
                                    collect (emit child (and is-used (not more))))))
        (:if `(:if (,(if is-used 1 0)) ,(emit (pop children) t) ,@(emit-children is-used)))
        ((:block :tagbody) (with-slots-for numbers
                             `(,op (,(slot-of (first numbers)))
                                   ,@(emit-children (and is-used (eq op :block))))))
        ((:return :go) `(,op (,(slot-of (first numbers)) ,@(rest numbers)) ,@(emit-children t)))
        (:lambda (apply #'emit-lambda (append numbers children)))
        (t `(,op ,numbers ,@(emit-children t)))))))

(defun make-pe-function (name parameters body &optional (wrap #'identity))
  (let* ((*routine* nil)
         (tree (translate-lambda name parameters body '())))
    (setf (fourth tree) (funcall wrap (fourth tree)))
    (download (emit tree t))))
