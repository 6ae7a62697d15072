# The ways to find a CUDA toolkit that the conformance cases leave out.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"

# Usage: with_cmake NAME; reads the lines of its CMakeLists.txt.
with_cmake() {
    { echo 'cmake_minimum_required(VERSION 3.20)'; cat; } >CMakeLists.txt
    cmake -S . -B "$1" -G Ninja -Wno-dev
    cmake --build "$1"
    works "$1/app"
}

with_cmake find_cuda <<'LISTS'
project(squares CXX)
find_package(CUDA 13 REQUIRED)
cuda_add_executable(app main.cpp squares.cu)
LISTS

with_cmake shared_runtime <<'LISTS'
set(CMAKE_CUDA_ARCHITECTURES native)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
project(squares CXX CUDA)
find_package(CUDAToolkit 13 REQUIRED)
add_executable(app main.cpp squares.cu)
target_link_libraries(app CUDA::cudart CUDA::cuda_driver)
LISTS

# With no C++ source, CMake links as CUDA, and takes the toolkit's folder for one of the system's.
cp main.cpp main.cu
echo '#include <cublas_v2.h>
static cublasHandle_t handle;
static int started = cublasCreate(&handle) ? (abort(), 0) : 1;' >>main.cu
with_cmake cuda_alone <<'LISTS'
set(CMAKE_CUDA_ARCHITECTURES native)
project(squares CXX CUDA)
find_package(CUDAToolkit 13 REQUIRED)
add_executable(app main.cu squares.cu)
target_link_libraries(app CUDA::cublas)
LISTS

cat >meson.build <<'MESON'
project('squares', 'cpp', 'cuda')
cuda = host_machine.system() == 'darwin' ? dependency('cudart') : dependency('cuda')
executable('app', 'main.cpp', 'squares.cu', dependencies: cuda)
MESON
export PKG_CONFIG_PATH=$toolkit/lib/pkgconfig
CUDA_PATH=$toolkit meson setup with_meson
meson compile -C with_meson
works with_meson/app

nvcc -c squares.cu
read -ra flags <<<"$(pkg-config --cflags --libs cudart-13.0)"
c++ -std=c++17 main.cpp squares.o "${flags[@]}" -o with_pkg_config
works ./with_pkg_config

c++ -std=c++17 main.cpp squares.o -I"$toolkit/include" "$toolkit/lib/libcudart_static.a" \
    -lpthread -ldl -o static_alone
works ./static_alone
