"""Sources of any size. Their pieces differ, so that no compiler can merge them."""
from typing import Callable

ARRAYS = "int n, double a[n][n], double b[n][n], double c[n][n]"
VECTORS = "int n, double *x, double *y, const int *key"
DOMAIN = "domain cell { double x, y; int k; } cells[4096];\n"


def repeat(piece: Callable[[int], str], count: int) -> str:
    return "\n".join(map(piece, range(count)))


def in_one_function(parameters: str, piece: Callable[[int], str], count: int) -> str:
    return f"void work({parameters}) {{\n{repeat(piece, count)}\n}}\n"


def in_own_functions(parameters: str, piece: Callable[[int], str], count: int) -> str:
    return repeat(lambda i: f"void work{i}({parameters}) {{\n{piece(i)}\n}}", count)


def nest(i: int) -> str:
    square = "for (int i = 1; i < n - 1; i++) for (int j = 1; j < n - 1; j++)"
    return [f"{square} for (int k = 0; k < n; k++) c[i][j] += {i}.5 * a[i][k] * b[k][j];",
            f"{square} a[i][j] = {i}.5 * c[j][i];",
            f"{square} b[j][i] = {i}.5 * (a[j - 1][i] + a[j + 1][i] + a[j][i - 1]);"][i % 3]


def scalar_statement(i: int) -> str:
    return f"if (key[{i}] > n) x[{i}] = y[{i + 1}] * {i}.5 + x[key[{i + 2}]]; else n += key[n];"


def irregular_loop(i: int) -> str:
    return f"for (int i = 0; i < n; i++) y[i] += {i}.5 * x[key[i]];"


def simd_loop(i: int) -> str:
    return (f"#pragma omp simd\nfor (int i = 0; i < n; i++) {{ double t = x[i]; "
            f"while (t > {i + 1}) t *= 0.5; y[i] += t; }}")


def staged_loop(i: int) -> str:
    return (f"for (int p = 0; p < n; p += 256) {{\n#pragma scm load(x, p, 256)\n"
            f"for (int i = p; i < p + 256; i++) y[i] += {i}.5 * x[i]; }}")


def window(i: int) -> str:
    return f"#pragma scm begin(x, 256, 0)\n{staged_loop(i)}\n#pragma scm end(x)"


def parallel_statement(i: int) -> str:
    return [f"x = x * {i}.5 + y;", f"if (x > {i}) k += {i}; else y -= x;",
            f"double t{i} = x - y; y = t{i} * t{i};", f"k ^= ID + {i};",
            f"x = predecessor()->x + successor()->x * {i}.5;"][i % 5]


def block(i: int) -> str:
    return f"[domain cell].{{ {repeat(lambda j: parallel_statement(5 * i + j), 5)} }}"


def function_length(count: int) -> str:
    return in_one_function(
        f"{ARRAYS}, double *x, double *y, const int *key",
        lambda i: scalar_statement(i) if i else nest(i), count)


def nests_in_file(count: int) -> str:
    return in_own_functions(ARRAYS, nest, count)


def nests_in_function(count: int) -> str:
    return in_one_function(ARRAYS, nest, count)


def streams_in_function(count: int) -> str:
    return in_one_function(VECTORS, irregular_loop, count)


def windows_in_function(count: int) -> str:
    return in_one_function(VECTORS, window, count)


def loads_of_window(count: int) -> str:
    return (f"void work({VECTORS}) {{\n#pragma scm begin(x, 256, 0)\n"
            f"{repeat(staged_loop, count)}\n#pragma scm end(x)\n}}\n")


def simd_loops_in_file(count: int) -> str:
    return in_own_functions(VECTORS, simd_loop, count)


def simd_loops_in_function(count: int) -> str:
    return in_one_function(VECTORS, simd_loop, count)


def simd_body_length(count: int) -> str:
    body = repeat(lambda i: f"if (t > {i}) t = t * 0.5 + x[i + {i}]; else u += t;", count)
    return (f"void work({VECTORS}) {{\n#pragma omp simd\nfor (int i = 0; i < n; i++) {{\n"
            f"double t = x[i], u = 0;\n{body}\ny[i] = t + u; }} }}\n")


def concurrent_loops(count: int) -> str:
    loops = repeat(lambda i: f"do concurrent (i = 1:n)\nif (x(i) > {i}) y(i) = y(i) + sqrt(x(i))\n"
                   "end do", count)
    return f"subroutine work(n, x, y)\ninteger n, i\nreal(8) x(n), y(n)\n{loops}\nend\n"


def block_length(count: int) -> str:
    body = repeat(parallel_statement, count)
    return f"{DOMAIN}void work(void) {{ [domain cell].{{\n{body}\n}} }}"


def blocks_in_file(count: int) -> str:
    return DOMAIN + in_own_functions("void", block, count)


def blocks_in_function(count: int) -> str:
    return DOMAIN + in_one_function("void", block, count)
