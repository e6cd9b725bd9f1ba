// The suites that reduce, and so need numbers rather than noise.
#include <cstring>

#include "suites/goals.hpp"
#include "suites/mpi.hpp"
#include "weft/constructors.hpp"
#include "weft/copy.hpp"
#include "weft/pack.hpp"
#include "weft/reduce.hpp"

namespace weft::bench {
namespace {

/// Random signs on ones: no repeated sum or product of them becomes subnormal or infinite.
template <typename Real>
void fill_with_units(std::span<std::byte> bytes, std::uint64_t seed) {
  fill_with_noise(bytes, seed);
  for (std::size_t at = 0; at + sizeof(Real) <= bytes.size(); at += sizeof(Real)) {
    const auto unit = static_cast<Real>((std::to_integer<int>(bytes[at]) & 2) - 1);
    std::memcpy(&bytes[at], &unit, sizeof(Real));
  }
}

/// Small enough that the MPIs which saturate sums or compare unsigned values as signed agree.
void fill_with_small_bytes(std::span<std::byte> bytes, std::uint64_t seed) {
  fill_with_noise(bytes, seed);
  for (std::byte& byte : bytes) {
    byte &= std::byte{0x3f};
  }
}

struct Operand {
  Predefined type;
  Trial::Fill fill;
  std::vector<Op> ops;
};

Prepared prepare_reduce(const Operand& operand, Op op, Count bytes, const Mpi* mpi) {
  const Type type = operand.type;
  const Count count = bytes / type.size();
  Trial trial{Bytes(bytes), Bytes(bytes), operand.fill};
  if (mpi != nullptr) {
    mpi->enter_reduce(trial, operand.type, static_cast<int>(count), op);
  }
  trial.enter("weft", [type, count, op](const std::byte* from, std::byte* to) {
    reduce(type, count, from, to, op);
  });
  return {std::move(trial)};
}

using Threaded = void (*)(const Type& type, const std::byte* from, std::byte* to, int threads);

struct ThreadedCall {
  const char* name;
  bool from_packed;
  bool to_packed;
  Threaded call;
};

constexpr ThreadedCall threaded_calls[] = {
    {"pack", false, true,
     [](const Type& type, const std::byte* from, std::byte* to, int threads) {
       pack(type, 1, from, to, {.threads = threads});
     }},
    {"unpack", true, false,
     [](const Type& type, const std::byte* from, std::byte* to, int threads) {
       unpack(type, 1, from, to, {.threads = threads});
     }},
    {"copy", false, false,
     [](const Type& type, const std::byte* from, std::byte* to, int threads) {
       copy(type, 1, from, to, threads);
     }},
    {"reduce", false, false,
     [](const Type& type, const std::byte* from, std::byte* to, int threads) {
       reduce(type, 1, from, to, Op::sum, threads);
     }}};

Prepared prepare_threaded(const Type& type, const ThreadedCall& operation) {
  const auto buffer = [&](bool packed) { return Bytes(packed ? type.size() : type.span().end); };
  Trial trial(buffer(operation.from_packed), buffer(operation.to_packed), fill_with_units<double>);
  for (const int threads : {1, 2}) {
    trial.enter(threads == 1 ? "one thread" : "weft",
                [type, call = operation.call, threads](const std::byte* from, std::byte* to) {
                  call(type, from, to, threads);
                });
  }
  return {std::move(trial)};
}

}  // namespace

Suite reduce_suite(const Settings& settings) {
  const std::vector integer_ops{Op::sum, Op::prod, Op::max, Op::bxor, Op::land};
  const std::vector real_ops{Op::sum, Op::prod, Op::min};
  const Operand operands[] = {{Predefined::uint8_t, fill_with_small_bytes, integer_ops},
                              {Predefined::int16_t, fill_with_small_bytes, integer_ops},
                              {Predefined::int32_t, fill_with_small_bytes, integer_ops},
                              {Predefined::int64_t, fill_with_small_bytes, integer_ops},
                              {Predefined::float_, fill_with_units<float>, real_ops},
                              {Predefined::double_, fill_with_units<double>, real_ops},
                              {Predefined::c_double_complex, fill_with_units<double>, {Op::sum}},
                              {Predefined::two_int, fill_with_small_bytes, {Op::maxloc}}};
  const Mpi* mpi = settings.mpi;
  const Goal goal = ratio_to(mpi != nullptr ? mpi->name() : "", 1);
  std::vector<JudgedCase> cases;
  for (const Count kibibytes : {1, 64, 4096}) {
    for (const Operand& operand : operands) {
      for (const Op op : operand.ops) {
        cases.push_back({{std::to_string(kibibytes) + "KiB", std::string(info(operand.type).name),
                          std::string(name(op)),
                          [=] { return prepare_reduce(operand, op, kibibytes << 10, mpi); }},
                         goal});
      }
    }
  }
  return judged_suite(mpi != nullptr ? "The figure is weft's time over MPI_Reduce_local's."
                                     : "Run weft_bench_openmpi to compare with MPI_Reduce_local.",
                      cases);
}

Suite threads_suite(const Settings& /*settings*/) {
  constexpr Count doubles = (Count{256} << 20) / 8;
  std::vector<JudgedCase> cases;
  for (const Count block : {2, 128}) {
    const Type type = vector(doubles / block, block, block + block / 2, Predefined::double_);
    const std::string name = std::to_string(8 * block) + "_of_" + std::to_string(12 * block);
    for (const ThreadedCall& operation : threaded_calls) {
      cases.push_back(
          {{"256MiB", name, operation.name, [=] { return prepare_threaded(type, operation); }},
           ratio_to("one thread", 1 / 1.6)});
    }
  }
  const Type run = contiguous(doubles, Predefined::double_);
  cases.push_back(
      {{"256MiB", "contiguous", "pack", [=] { return prepare_threaded(run, threaded_calls[0]); }},
       ratio_to("one thread", NAN)});
  return judged_suite(
      "The figure is the time with two threads over the time with one.\n"
      "contiguous is a memcpy in each thread, and shows what the memory allows.",
      cases);
}

}  // namespace weft::bench
