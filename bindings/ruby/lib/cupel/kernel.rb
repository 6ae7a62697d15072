# frozen_string_literal: true

module Cupel
  # A kernel of a Program, with the types of its parameters.
  class Kernel
    attr_reader :name, :types

    def initialize(program, name, address, types)
      @program = program # keeps the library loaded
      @name = name
      @address = address
      @types = types
      given = types.map { |type| struct?(type) ? type.size : FFI.type_size(type) }
      sizes = parameter_sizes
      return if given == sizes

      raise ArgumentError, "#{name} has parameters of #{sizes} bytes, but #{types} have #{given}"
    end

    # Queues a launch. `grid` and `block` are each a number or an Array of up to three, and
    # `shared` counts bytes of dynamic shared memory.
    def launch(*arguments, grid:, block:, shared: 0)
      if arguments.size != types.size
        raise ArgumentError, "#{name} takes #{types.size} arguments, not #{arguments.size}"
      end

      values = types.zip(arguments).map { |type, argument| store(type, argument) }
      addresses = FFI::MemoryPointer.new(:pointer, values.size).put_array_of_pointer(0, values)
      Runtime.call(:cudaLaunchKernel, @address, dim3(grid), dim3(block), addresses, shared, nil)
    end

    private

    def parameter_sizes
      offset, size = Array.new(2) { FFI::MemoryPointer.new(:size_t) }
      sizes = []
      loop do
        Runtime.call(:cudaFuncGetParamInfo, @address, sizes.size, offset, size)
        sizes << size.read(:size_t)
      rescue CudaError => e
        return sizes if e.name == :cudaErrorInvalidValue # past the last

        raise
      end
    end

    def struct?(type)
      type.is_a?(Class) && type < FFI::Struct
    end

    def store(type, argument)
      if struct?(type)
        raise TypeError, "#{name} wants a #{type}" unless argument.is_a?(type)

        return argument.to_ptr
      end
      FFI::MemoryPointer.new(type).tap do |value|
        type == :pointer ? value.write_pointer(argument) : value.write(type, argument)
      end
    end

    def dim3(shape)
      sizes = Array(shape)
      unless sizes.size.between?(1, 3) && sizes.all?(Integer) && sizes.all?(0...2**32)
        raise ArgumentError, "a grid or block is one to three counts, not #{shape.inspect}"
      end

      Runtime::Dim3.new.tap { |result| result[:x], result[:y], result[:z] = *sizes, 1, 1 }
    end
  end
end
