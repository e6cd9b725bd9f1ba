#include <fcntl.h>
#include <fmt/core.h>

#include <memory>

#include "input.hpp"
#include "progress.hpp"
#include "transfer.hpp"
#include "weft/cursor.hpp"
#include "weft/error.hpp"
#include "weft/pack.hpp"

namespace weft::cli {
namespace {

struct UnpackOptions : TransferOptions {
  std::string op = "replace";
};

// A longer file is refused too: it means a forgotten --count, or the whole stream with --range.
void check_packed_size(const UnpackOptions& options, const Transfer& transfer, Count size) {
  const Count expected = transfer.range.size();
  if (size == expected) {
    return;
  }
  const Count item = packed_size(transfer.type, 1, transfer.representation);
  const bool whole_items = !options.range && size > 0 && item > 0 && size % item == 0;
  throw std::runtime_error(fmt::format(
      "PACKED '{}' is too {}: it has {} bytes, and {} takes {}{}", options.packed,
      size < expected ? "small" : "large", size,
      options.range ? "--range " + *options.range : fmt::format("--count {}", transfer.count),
      expected, whole_items ? fmt::format("; did you mean --count {}?", size / item) : ""));
}

void unpack_into(const File& file, const Transfer& transfer, Op op,
                 std::span<const std::byte> packed) {
  const Mapping output(file, Mapping::Access::write);
  UnpackCursor cursor(transfer.type, transfer.count, transfer.memory(output, file.path()), op,
                      transfer.representation);
  // An end inside a value must be refused before the first chunk changes the file. Nothing else
  // can fail midway, as no value is wider in external32 than here.
  try {
    cursor.seek(transfer.range.end);
    cursor.seek(transfer.range.first);
  } catch (const Error& error) {
    throw Error(error.code(), fmt::format("--range {}:{} cannot be unpacked: {}",
                                          transfer.range.first, transfer.range.end, error.what()));
  }
  Progress progress("unpacking", std::ssize(packed));
  while (!packed.empty()) {
    const Count taken = cursor.unpack(packed.first(std::min(std::ssize(packed), chunk_bytes)));
    progress.advance(taken);
    packed = packed.subspan(taken);
  }
}

int run_unpack(const UnpackOptions& options) {
  const Op op = read_op(options.op);
  const Transfer transfer(options);
  const Mapping input(File(options.packed, O_RDONLY | O_NONBLOCK), Mapping::Access::read);
  check_packed_size(options, transfer, std::ssize(input.bytes()));

  if (find_file(options.memory)) {
    unpack_into(File(options.memory, O_RDWR), transfer, op, input.bytes());
  } else {
    Replacement output(options.memory);
    output.file().resize(transfer.memory_size);
    unpack_into(output.file(), transfer, op, input.bytes());
    output.commit();
  }
  return exit_success;
}

}  // namespace

Command unpack_command() {
  const auto options = std::make_shared<UnpackOptions>();
  std::vector<Argument> arguments = transfer_arguments(*options);
  arguments.push_back(
      {"--op", &options->op, "Combine with what MEMORY holds: sum, max, ...", "OP"});
  arguments.push_back({"-i,--input", &options->packed, "The packed bytes", "PACKED", true});
  arguments.push_back({"-o,--output", &options->memory,
                       "The file to change in place; created zero-filled if absent", "MEMORY",
                       true});
  return {"unpack", "Unpack into a file, leaving its other bytes as they are", arguments,
          [options] { return run_unpack(*options); },
          "Example: weft unpack 'vector(100, 1, 100, double)' -i column.bin -o matrix.bin"};
}

}  // namespace weft::cli
