#pragma once

#include <cstddef>
#include <vector>

#include "support/oracle.hpp"
#include "support/random.hpp"
#include "weft/op.hpp"
#include "weft/representation.hpp"

// What the standard says of values, one element at a time, on the oracle's packed streams.
namespace weft::test {

using Stream = std::vector<std::byte>;

/// Values that are no NaN, often equal, zero or extreme, and that `fitting` can hold exactly.
Stream random_values(Random& random, const Typemap& typemap,
                     const Representation& fitting = native_representation());

Representation random_representation(Random& random);

/// The bytes that an element takes in the representation.
Count encoded_size(const Entry& entry, const Representation& representation);

Stream reference_encode(const Typemap& typemap, const Stream& values,
                        const Representation& representation);

/// `in op inout`. For minloc and maxloc, the entries are pairs.
Stream reference_reduce(const Typemap& typemap, Op op, const Stream& in, Stream inout);

/// The ops that compute something, and the types that MPI allows each on.
std::vector<Op> computing_ops();
std::vector<Predefined> types_allowing(Op op);

}  // namespace weft::test
