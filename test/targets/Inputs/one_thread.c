// What the DPC runtime asks of OpenMP when it is compiled without it.
int omp_get_max_threads(void) { return 1; }
int omp_get_num_threads(void) { return 1; }
int omp_get_thread_num(void) { return 0; }
