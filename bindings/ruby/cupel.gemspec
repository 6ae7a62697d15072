# frozen_string_literal: true

require_relative "lib/cupel/version"

Gem::Specification.new do |gem|
  gem.name = "cupel"
  gem.version = Cupel::VERSION
  gem.summary = "Compile and run CUDA from Ruby, on Apple GPUs and CPUs"
  gem.authors = ["The cupel authors"]
  gem.license = "Apache-2.0"
  gem.files = Dir.glob("lib/**/*.rb", base: __dir__)
  gem.required_ruby_version = ">= 2.7"
  gem.requirements = ["the cupel toolkit"]
  gem.add_dependency "ffi", "~> 1.15"
end
