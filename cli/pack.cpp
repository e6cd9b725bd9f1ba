#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <memory>

#include "progress.hpp"
#include "transfer.hpp"
#include "weft/cursor.hpp"

namespace weft::cli {
namespace {

void write_packed(PackCursor& cursor, Count size, const File& output) {
  std::vector<std::byte> chunk(std::min(size, chunk_bytes));
  Progress progress("packing", size);
  for (Count left = size; left > 0;) {
    const auto part = std::span(chunk).first(std::min(left, chunk_bytes));
    const Count packed = cursor.pack(part);
    output.write(part);
    progress.advance(packed);
    left -= packed;
  }
}

int run_pack(const TransferOptions& options) {
  const Transfer transfer(options);
  const Mapping input(File(options.memory, O_RDONLY | O_NONBLOCK), Mapping::Access::read);
  PackCursor cursor(transfer.type, transfer.count, transfer.memory(input, options.memory),
                    transfer.representation);
  cursor.seek(transfer.range.first);
  const Count size = transfer.range.size();

  // Standard output, a pipe or a device is written to, since replacing it would cut it off.
  const auto present = find_file(options.packed);
  if (options.packed == "-" || options.packed == "/dev/stdout") {
    write_packed(cursor, size, File(::dup(STDOUT_FILENO), options.packed));
  } else if (present && !S_ISREG(present->st_mode)) {
    write_packed(cursor, size, File(options.packed, O_WRONLY));
  } else {
    Replacement output(options.packed);
    if (const Count space = output.file().free_space(); size > space) {
      throw std::runtime_error(fmt::format("PACKED '{}' needs {} bytes, and its disk has {} free",
                                           options.packed, size, space));
    }
    write_packed(cursor, size, output.file());
    output.commit();
  }
  return exit_success;
}

}  // namespace

Command pack_command() {
  const auto options = std::make_shared<TransferOptions>();
  std::vector<Argument> arguments = transfer_arguments(*options);
  arguments.push_back({"-i,--input", &options->memory, "The file to pack from", "MEMORY", true});
  arguments.push_back({"-o,--output", &options->packed,
                       "The file to replace, or - for standard output", "PACKED", true});
  return {"pack", "Pack a type's data bytes from a file", arguments,
          [options] { return run_pack(*options); },
          "Example: weft pack 'vector(100, 1, 100, double)' -i matrix.bin -o column.bin"};
}

}  // namespace weft::cli
