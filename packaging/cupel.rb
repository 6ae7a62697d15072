# From a checkout: brew tap-new local/cupel, copy this file into the tap's Formula folder, and
# HOMEBREW_CUPEL_REPOSITORY="file://$PWD" brew install --HEAD local/cupel/cupel
class Cupel < Formula
  desc "Compile and run unmodified CUDA on Apple GPUs"
  license "Apache-2.0"
  head ENV.fetch("HOMEBREW_CUPEL_REPOSITORY", "file://#{Dir.pwd}"), using: :git, branch: "main"

  depends_on "cmake" => :build
  depends_on "ninja" => :build
  depends_on "python" => :build
  depends_on arch: :arm64
  depends_on "llvm@22"
  depends_on macos: :sonoma

  def install
    system "cmake", "-S", ".", "-B", "build", "-G", "Ninja",
           "-DCUPEL_LLVM_CONFIG=#{Formula["llvm@22"].opt_bin}/llvm-config"
    system "cmake", "--build", "build"
    # The toolkit stays whole and apart, since its headers have NVIDIA's names.
    libexec.install Dir["build/toolkit/*"]
    bin.install_symlink libexec/"bin/nvcc", libexec/"bin/cupel", libexec/"bin/compute-sanitizer"
  end

  def caveats
    "Where a build asks for CUDA_HOME or CUDA_PATH, give it #{opt_libexec}"
  end

  test do
    (testpath/"hello.cu").write <<~CUDA
      #include <cstdio>
      __global__ void greet() { printf("thread %d\\n", threadIdx.x); }
      int main() { greet<<<1, 1>>>(); return cudaDeviceSynchronize(); }
    CUDA
    system bin/"nvcc", "hello.cu", "-o", "hello"
    assert_equal "thread 0\n", shell_output("CUPEL_DEVICE=cpu ./hello")
  end
end
