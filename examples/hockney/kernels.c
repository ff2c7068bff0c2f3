// The standard kernels of `pagelane hockney`. A file of your own has the same form: each function
// that is not static takes the length, and then any arrays and scalars.

void copy(long n, double *restrict a, const double *b) {
#pragma omp simd
  for (long i = 0; i < n; i++)
    a[i] = b[i];
}

void scale(long n, double *restrict a, const double *b, double s) {
#pragma omp simd
  for (long i = 0; i < n; i++)
    a[i] = s * b[i];
}

void add(long n, double *restrict a, const double *b, const double *c) {
#pragma omp simd
  for (long i = 0; i < n; i++)
    a[i] = b[i] + c[i];
}

void triad(long n, double *restrict a, const double *b, const double *c, double s) {
#pragma omp simd
  for (long i = 0; i < n; i++)
    a[i] = b[i] + s * c[i];
}

void polynomial(long n, double *restrict a, const double *b) {
#pragma omp simd
  for (long i = 0; i < n; i++)
    a[i] = (((3 * b[i] + 5) * b[i] + 7) * b[i] + 9) * b[i] + 11;
}

void divide(long n, double *restrict a, const double *b, const double *c) {
#pragma omp simd
  for (long i = 0; i < n; i++)
    a[i] = b[i] / c[i];
}

void gather(long n, double *restrict a, const double *b, const long *place) {
#pragma omp simd
  for (long i = 0; i < n; i++)
    a[i] = b[place[i]];
}

double dot(long n, const double *a, const double *b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (long i = 0; i < n; i++)
    sum += a[i] * b[i];
  return sum;
}
