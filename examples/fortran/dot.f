c     The dot product of dot-functions.f90 with directives, in fixed
c     form. The loop still names X and Y, and any compiler takes it.
      PROGRAM DOT
      INTEGER N, NPAGE
      PARAMETER (N = 100003, NPAGE = 512)
      DOUBLE PRECISION X(N), Y(N), TOTAL
      SAVE X, Y

      DO 10 I = 1, N
        X(I) = MOD(I, 7) - 3
        Y(I) = 0.5D0 * MOD(I, 5)
   10 CONTINUE

      TOTAL = 0
c$scm begin (X, NPAGE, 0)
c$scm begin (Y, NPAGE, 0)
      DO 40 IROUND = 1, 20
        DO 30 IFIRST = 1, N, NPAGE
c$scm     load (X, IFIRST, NPAGE)
c$scm     load (Y, IFIRST, NPAGE)
          DO 20 I = IFIRST, MIN(IFIRST + NPAGE - 1, N)
            TOTAL = TOTAL + X(I) * Y(I)
   20     CONTINUE
   30   CONTINUE
   40 CONTINUE
c$scm end (X)
c$scm end (Y)
      WRITE (*, '(A, F0.1)') 'dot product: ', TOTAL
      END
