! A place is an array, an element or a C pointer, and a size is an integer of any kind.
! RUN: mkdir -p %t.dir && cd %t.dir
! RUN: for flags in -O0 -O2 '--machine=scima -O2'; do \
! RUN:   pagelane-fc $flags %s && ./a.out | FileCheck %s || exit 1; \
! RUN: done
! RUN: not ./a.out early 2>&1 | FileCheck %s --check-prefix=EARLY
use scm
real(8) :: a(4, 3)
real(8), pointer :: row(:)
type(c_ptr) :: buffer
a = reshape([(i, i=1, 12)], [4, 3])
buffer = scm_alloc(24_2)
call c_f_pointer(buffer, row, [3])
call scm_page_load(buffer, a(2, 1), 24_8, 8, 24_1)
if (command_argument_count() == 0) call scm_wait(buffer)
! EARLY: functions.f90:[[@LINE+1]]: error: {{.*}}in flight
row(2) = -row(2)
call scm_page_store(a(4, 1), row, 24, 8, 24)
call scm_wait(row(3))
call scm_free(row)
! CHECK: 2. -6. 10.
print *, a(4, :)
end
