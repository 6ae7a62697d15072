# frozen_string_literal: true

module Cupel
  # An array in device memory. It passes as a :pointer, and is freed by `free` or by the collector.
  class Buffer
    TYPES = %i[int8 uint8 int16 uint16 int32 uint32 int64 uint64 float double].freeze

    # Refers to no buffer, so that it keeps none alive.
    RELEASE = ->(pointer) { Runtime.succeeds?(:cudaFree, pointer) }
    private_constant :RELEASE

    attr_reader :type, :size

    def self.from(type, values)
      new(type, values.size).write(values)
    end

    # `size` zeros.
    def initialize(type, size)
      raise ArgumentError, "#{type.inspect} is not one of #{TYPES}" unless TYPES.include?(type)
      unless size.is_a?(Integer) && size >= 0
        raise ArgumentError, "the size must be a count, not #{size.inspect}"
      end

      @type = type
      @size = size
      result = FFI::MemoryPointer.new(:pointer)
      Runtime.call(:cudaMalloc, result, [bytesize, 1].max)
      @pointer = FFI::AutoPointer.new(result.read_pointer, RELEASE)
      Runtime.call(:cudaMemset, @pointer, 0, bytesize)
    end

    def bytesize
      size * FFI.type_size(type)
    end

    # Replaces the contents with an Array of `size` numbers, or a packed String of `bytesize`.
    def write(values)
      host = FFI::MemoryPointer.new(type, size)
      if values.is_a?(String)
        check_length(values.bytesize, bytesize, "bytes")
        host.put_bytes(0, values)
      else
        check_length(values.size, size, "values")
        host.public_send("put_array_of_#{type}", 0, values.to_a)
      end
      Runtime.call(:cudaMemcpy, to_ptr, host, bytesize, Runtime::COPY_BY_ADDRESS)
      self
    end

    # Waits for earlier launches, as `read` does.
    def to_a
      download.public_send("get_array_of_#{type}", 0, size)
    end

    # The contents as a packed String.
    def read
      download.get_bytes(0, bytesize)
    end

    def to_ptr
      @pointer or raise Error, "the buffer has been freed"
    end

    def free
      @pointer&.free
      @pointer = nil
    end

    private

    def check_length(given, wanted, unit)
      raise ArgumentError, "the buffer holds #{wanted} #{unit}, not #{given}" if given != wanted
    end

    def download
      host = FFI::MemoryPointer.new(type, size)
      Runtime.call(:cudaMemcpy, host, to_ptr, bytesize, Runtime::COPY_BY_ADDRESS)
      host
    end
  end
end
