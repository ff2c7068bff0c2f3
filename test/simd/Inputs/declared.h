// Functions with each kind of parameter, mask and result that the vector function ABI has.
#pragma omp declare simd
float escape(float x, int limit);

#pragma omp declare simd uniform(table) linear(i) inbranch
double quotient(const int *table, int i, int divisor);

#pragma omp declare simd linear(to : 2) uniform(bias) notinbranch
void put(int *to, signed char bias, int x);

#pragma omp declare simd
long widen(signed char byte, short half, const int *place);

#pragma omp declare simd
unsigned char low_byte(int x);

#pragma omp declare simd simdlen(16)
int sixteen(int x, double y);

#pragma omp declare simd uniform(step) linear(x : step) linear(down : -1)
int stepped(int x, int step, int down);
