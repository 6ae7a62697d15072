# frozen_string_literal: true

module Cupel
  VERSION = "0.1.0"
end
