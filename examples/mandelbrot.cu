// Draws the Mandelbrot set in double precision, which Metal lacks and cupel supplies.
#include "check.h"

constexpr int width = 78, height = 23, limit = 200;

__constant__ char shades[] = " .:-=+*#%";
__managed__ char picture[height][width + 1];

__host__ __device__ int steps_to_escape(int row, int column)
{
    double real = -2.2 + 3.0 * column / width, imaginary = (row - height / 2) * 0.105;
    double x = 0, y = 0;
    int steps = 0;
    for (; steps < limit && x * x + y * y <= 4; steps++) {
        double next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
    }
    return steps;
}

__global__ void draw()
{
    int column = threadIdx.x, row = blockIdx.x, steps = steps_to_escape(row, column);
    picture[row][column] = steps == limit ? '@' : shades[min(steps / 3, 8)];
}

int main()
{
    draw<<<height, width>>>();
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    for (const char *line : picture)
        puts(line);

    int wrong = 0;
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            wrong += (picture[row][column] == '@') != (steps_to_escape(row, column) == limit);
    printf("%d points wrong\n", wrong);
    return wrong != 0;
}
