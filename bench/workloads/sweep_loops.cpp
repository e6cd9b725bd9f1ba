#include "workloads/sweep_loops.hpp"

#include <bit>
#include <utility>

#include "workloads/loop_templates.hpp"

namespace weft::bench {
namespace {

/// The table {make(0), make(1), ...}, where `make` takes its index as a template argument.
template <int Size, typename Make>
consteval auto tabulate(Make make) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return std::array<decltype(make.template operator()<0>()), Size> {
      make.template operator()<I>()...
    };
  }(std::make_integer_sequence<int, Size>());
}

template <Int Element, bool ByElement>
struct Ragged {
  template <Direction Way>
  static void run(From from, To to, const Shape& shape) {
    const Int count = shape.counts[0];
    const std::int32_t* __restrict offsets = shape.offsets;
    const std::int32_t* __restrict lengths = shape.lengths;
    Int packed = 0;
    for (Int i = 0; i < count; ++i) {
      const Int bytes = lengths[i] * Element;
      const Int memory = offsets[i] * Element;
      if constexpr (ByElement) {
        for (Int at = 0; at < bytes; at += Element) {
          Block<Element>::template move<Way>(from, to, memory + at, packed + at);
          asm("");  // Or the compiler turns the loop into the other form.
        }
      } else {
        copy<Way>(from, to, memory, packed, bytes);
      }
      packed += bytes;
    }
  }
};

/// Odd seeds shuffle the fields, and every fourth seed does not align them.
consteval StructShape random_struct(int seed) {
  auto state = static_cast<std::uint64_t>(seed) * 0x9e3779b97f4a7c15U;
  const auto below = [&state](int range) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return static_cast<int>((state >> 33U) % range);
  };
  const int room = 16 << (seed % 5);
  const bool aligned = seed % 4 != 0;
  StructShape shape{};
  int end = 0;
  for (int tries = 0; shape.count < 2 || (tries < 16 && shape.count < 12); ++tries) {
    const int element = 1 << below(4);
    const int length = below(2) == 0 ? 1 : 1 + below(room / 16 + 1);
    const int start = end + (below(2) == 0 ? 0 : below(room / 6));
    const int offset = aligned ? (start + element - 1) / element * element : start;
    if (offset + element * length <= (shape.count == 0 ? room / 2 : room)) {
      shape.fields[shape.count++] = {offset, element, length};
      end = offset + element * length;
    }
  }
  shape.extent = aligned ? (end + 7) / 8 * 8 : end;
  for (int i = shape.count - 1; seed % 2 == 1 && i > 0; --i) {
    std::swap(shape.fields[i], shape.fields[below(i + 1)]);
  }
  return shape;
}

template <int Seed>
constexpr StructShape struct_shape = random_struct(Seed);

template <int Seed, int... I>
consteval HandLoops loops_of_struct(std::integer_sequence<int, I...> /*fields*/) {
  constexpr auto& fields = struct_shape<Seed>.fields;
  return loops_of<Strided<Record<Block<fields[I].element * fields[I].length, fields[I].offset>...>,
                          struct_shape<Seed>.extent>>;
}

template <int Element, int... Row>
consteval HandLoops loops_of_rows(std::integer_sequence<int, Row...> /*rows*/) {
  return loops_of<Strided<Record<Block<Element, Row * wide_columns * Element>...>, Element>>;
}

constexpr std::array list_sizes{1, 2, 3, 4, 6, 8, 12, 16, 20, 24, 32, 40, 64, 100, 256};
constexpr std::array ragged_sizes{1, 4, 8, 12};
constexpr std::array nested_sizes{1, 2, 3, 4, 8, 12, 16, 24};

constexpr auto blocks = tabulate<longest_block>(
    []<int I> { return SizedLoops{I + 1, 0, loops_of<Strided<Block<I + 1>>>}; });

constexpr auto elements = tabulate<16 * 6>([]<int I> {
  constexpr int bytes = I / 6 + 1;
  constexpr int power = static_cast<int>(std::bit_ceil(unsigned{bytes + 1}));
  constexpr int stride =
      std::array{bytes + 1, power, 2 * bytes, 3 * bytes, 3 * bytes + 2, 64}[I % 6];
  // Packed byte by byte, the shortest periods are vectorised.
  using Packed = Block<bytes, 0, stride <= 4 && bytes == 3 ? 1 : bytes>;
  return SizedLoops{bytes, stride,
                    loops_of<Strided<Packed, stride>, Strided<Block<bytes>, stride>>};
});

constexpr auto lists = tabulate<list_sizes.size()>(
    []<int I> { return SizedLoops{list_sizes[I], 0, loops_of<Listed<Block<list_sizes[I]>>>}; });

template <bool ByElement>
constexpr auto ragged = tabulate<ragged_sizes.size()>([]<int I> {
  return SizedLoops{ragged_sizes[I], 0, loops_of<Ragged<ragged_sizes[I], ByElement>>};
});

constexpr auto nested = tabulate<nested_sizes.size()>(
    []<int I> { return SizedLoops{nested_sizes[I], 0, loops_of<Nested<Block<nested_sizes[I]>>>}; });

constexpr auto few_columns = tabulate<5 * 7>([]<int I> {
  constexpr int bytes = 1 << (I / 7);
  constexpr int columns = 2 + I % 7;
  return SizedLoops{bytes, columns, loops_of<Nested<Block<bytes>, bytes, bytes * columns>>};
});

constexpr auto few_rows = tabulate<5 * 4>([]<int I> {
  constexpr int bytes = 1 << (I / 4);
  constexpr int rows = 2 + I % 4;
  return SizedLoops{bytes, rows, loops_of_rows<bytes>(std::make_integer_sequence<int, rows>())};
});

constexpr auto structs = tabulate<100>([]<int I> {
  return StructLoops{struct_shape<I>,
                     loops_of_struct<I>(std::make_integer_sequence<int, struct_shape<I>.count>())};
});

}  // namespace

constinit const std::span<const SizedLoops> block_loops = blocks;
constinit const std::span<const SizedLoops> element_loops = elements;
constinit const std::span<const SizedLoops> list_loops = lists;
constinit const std::span<const SizedLoops> ragged_loops = ragged<true>;
constinit const std::span<const SizedLoops> ragged_memcpy_loops = ragged<false>;
constinit const std::span<const SizedLoops> nested_loops = nested;
constinit const std::span<const SizedLoops> few_column_loops = few_columns;
constinit const std::span<const SizedLoops> few_row_loops = few_rows;
constinit const std::span<const StructLoops> struct_loops = structs;

}  // namespace weft::bench
