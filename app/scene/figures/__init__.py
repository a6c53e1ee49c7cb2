"""The figures that scenes are made of. Each lays itself out as marks in the box it is given."""
