# frozen_string_literal: true

require "cupel"
require "minitest/autorun"

class GemTest < Minitest::Test
  class Line < FFI::Struct
    layout :slope, :double, :offset, :int
  end

  PROGRAM = Cupel.compile(<<~CUDA)
    struct Line { double slope; int offset; };

    extern "C" __global__ void saxpy(int count, float a, const float *x, float *y)
    {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < count)
            y[i] += a * x[i];
    }

    extern "C" __global__ void mirror(Line line, double *out)
    {
        extern __shared__ double tile[];
        int i = threadIdx.y * blockDim.x + threadIdx.x;
        tile[i] = line.slope * i + line.offset;
        __syncthreads();
        out[i] = tile[blockDim.x * blockDim.y - 1 - i];
    }

    extern "C" int twice(float *values, int count)
    {
        saxpy<<<1, count>>>(count, 1, values, values);
        return cudaGetLastError();
    }
  CUDA
  SAXPY = PROGRAM.kernel(:saxpy, %i[int float pointer pointer])

  def assert_launches(kernel, &block)
    _, trace = capture_subprocess_io(&block)
    assert_match(/^cupel: launch kernel=#{kernel} device=#{ENV.fetch("CUPEL_DEVICE")} /, trace)
  end

  def assert_fails(type, pattern, &block)
    assert_raises(type, &block).tap { |error| assert_match(pattern, error.message) }
  end

  def test_the_installed_copy_is_loaded
    folder = Gem.loaded_specs.fetch("cupel").full_gem_path
    assert_operator File.realpath(folder), :start_with?, File.realpath(ENV.fetch("GEM_HOME"))
  end

  def test_kernel
    x = Cupel::Buffer.from(:float, 0...1000)
    y = Cupel::Buffer.from(:float, [1] * 1000)
    assert_launches(:saxpy) { SAXPY.launch(1000, 0.5, x, y, grid: 4, block: 256) }
    assert_equal (0...1000).map { |i| 1 + i / 2.0 }, y.to_a
  end

  def test_struct_shape_and_shared_memory
    line = Line.new
    line[:slope] = 0.25
    line[:offset] = -3
    out = Cupel::Buffer.new(:double, 48)
    mirror = PROGRAM.kernel(:mirror, [Line, :pointer])
    assert_launches(:mirror) { mirror.launch(line, out, grid: 1, block: [8, 6], shared: 48 * 8) }
    assert_equal (0...48).map { |i| 0.25 * i - 3 }.reverse, out.to_a
  end

  def test_host_function
    values = Cupel::Buffer.from(:float, [1, 2, 3])
    twice = PROGRAM.function(:twice, %i[pointer int], :int)
    assert_launches(:saxpy) { assert_equal 0, twice.call(values, 3) }
    assert_equal [2, 4, 6], values.to_a
  end

  def test_file_with_options_outlives_its_program
    File.write("answer.txt", 'extern "C" int answer() { return ANSWER; }')
    answer = Cupel.compile_file("answer.txt", options: ["-DANSWER=42"]).function(:answer, [], :int)
    GC.start
    assert_equal 42, answer.call
  end

  def test_buffers
    Cupel::Buffer::TYPES.each do |type|
      assert_equal [0, 0], Cupel::Buffer.new(type, 2).to_a
      assert_equal [7, 100], Cupel::Buffer.from(type, [7, 100]).to_a
      assert_empty Cupel::Buffer.from(type, []).to_a
    end
    buffer = Cupel::Buffer.new(:int16, 2).write([-1, 5].pack("s*"))
    assert_equal [-1, 5], buffer.read.unpack("s*")
    assert_fails(ArgumentError, /holds 2 values, not 1/) { buffer.write([1]) }
    2.times { buffer.free }
    assert_fails(Cupel::Error, /freed/) { buffer.to_a }
    assert_fails(ArgumentError, /not one of/) { Cupel::Buffer.new(:text, 1) }
  end

  def test_compile_error_has_the_log
    error = assert_raises(Cupel::CompileError) { Cupel.compile("\nint broken = missing;") }
    assert_match(/source\.cu.2\b.*missing/, error.log)
    assert_includes error.message, error.log
  end

  def test_wrong_names_and_types
    assert_fails(Cupel::Error, /no __global__ function twice/) { PROGRAM.kernel(:twice, []) }
    assert_fails(Cupel::Error, /no host function absent/) { PROGRAM.function(:absent, []) }
    assert_fails(Cupel::Error, /is a kernel/) { PROGRAM.function(:saxpy, []) }
    assert_fails(ArgumentError, /\[4, 4, 8, 8\] bytes/) { PROGRAM.kernel(:saxpy, %i[int double]) }
    assert_fails(ArgumentError, /takes 4 arguments/) { SAXPY.launch(1, grid: 1, block: 1) }
    assert_fails(ArgumentError, /counts/) { SAXPY.launch(0, 0, nil, nil, grid: -1, block: 1) }
  end

  def test_cuda_error
    error = assert_fails(Cupel::CudaError, /^cudaLaunchKernel: invalid/) do
      SAXPY.launch(0, 0, nil, nil, grid: 1, block: 2048)
    end
    assert_match(/^cudaErrorInvalid/, error.name)
    Cupel.synchronize
  end
end
