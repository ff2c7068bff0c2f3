;;; A set of numbers as one binary search tree on each PE. All trees are searched at once, and a new
;;; number goes to the PE that reaches a leaf first, so the trees stay equally shallow. A node is
;;; (number smaller larger), and a slot is a cons whose car is a node or NIL.
;;; Run it with: tuple --pes=64 search-tree.lisp

(defvar *count* 4096)

(defpevar root (list nil))

(defpemacro slot-below (node number) `(if (< ,number (car ,node)) (cdr ,node) (cddr ,node)))

;;; The first PE to find the number ends the search for all.
(defpefun holds (node number)
  (when node
    (exif (= (car node) number)
          t
          (holds (car (slot-below node number)) number))))

(defpefun insert (slot number)
  (let* ((node (car slot))
         (vacant (some-penumber (null node))))
    (cond ((null vacant)
           (unless (some-pe (= (car node) number))
             (insert (slot-below node number) number)))
          ((and (not-any-pe (holds node number)) (= penumber vacant))
           (setf (car slot) (list number nil nil))))))

(defpefun size (node) (if node (+ 1 (size (second node)) (size (third node))) 0))
(defpefun depth (node) (if node (1+ (max (depth (second node)) (depth (third node)))) 0))

(defun add-numbers (count)
  (loop repeat count
        for number = 1 then (mod (* number 48271) 2147483647)
        do (on-pes (insert root number))))

(add-numbers *count*)
(format t "~D numbers lie in ~D trees of depth at most ~D.~%"
        (reduce-+ (size (car root))) pecount (reduce-max (depth (car root))))
(format t "48271 is~:[ not~;~] among them, and 48272 is~:[ not~;~].~%"
        (some-pe (holds (car root) 48271)) (some-pe (holds (car root) 48272)))
