! Flang drops these directives under -fopenmp-simd, yet no update is lost.
! RUN: pagelane-fc -O0 %s -o %t.scalar && %t.scalar > %t.expected
! RUN: pagelane-fc -O2 -march=native -fopenmp-simd %s -o %t && %t | diff %t.expected -
subroutine tally(counts, totals, keys, n)
  integer :: counts(*), totals(*), keys(n)
  !$omp simd
  do i = 1, n
    !$omp atomic
    counts(keys(i)) = counts(keys(i)) + 1
  end do
  !$omp simd
  do i = 1, n
    !$omp ordered simd
    totals(keys(i)) = totals(14 - keys(i)) / 2 + i
    !$omp end ordered
  end do
end subroutine

program atomics
  integer :: counts(13) = 0, totals(13) = 0, keys(200)
  keys = [(1 + mod(i * i, 13), i = 1, 200)]
  call tally(counts, totals, keys, 200)
  print *, counts, totals
end program
