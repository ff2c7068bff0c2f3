(defpackage :tuple
  (:use :common-lisp)
  (:shadow #:reduce)
  (:export
   #:defpefun #:defpfun #:defpevar #:defpeconstant #:defpemacro
   #:ppe #:*ppe-length* #:on-pes #:pe-values #:from-pe #:pe-object
   #:penumber #:pecount #:exif #:peref #:peshift #:pe-gc
   #:some-pe #:some-penumber #:some-pevalue #:every-pe #:not-any-pe #:not-every-pe
   #:reduce-max #:reduce-min #:reduce-char-max #:reduce-char-min
   #:reduce-logand #:reduce-logior #:reduce-logxor #:reduce-+ #:reduce-* #:reduce
   #:pe-error #:pe-error-pe #:pe-error-cause))

(in-package :tuple)

;;; front/bridge.c defines these.
(declaim (ftype function pes-start pes-primitive-name pes-make-primitive pes-make-function
                pes-function-name pes-occupy pes-reset pes-run pes-result pes-car pes-cdr
                pes-length pes-element pes-note-allocation))
