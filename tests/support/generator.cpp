#include "support/generator.hpp"

#include <algorithm>
#include <cstdlib>
#include <ostream>

namespace weft::test {
namespace {

Count weight(const Typemap& map) { return std::ssize(map.entries) + std::ssize(map.markers); }

class Generator {
 public:
  Generator(Random& random, const GeneratorOptions& options) : random_(random), options_(options) {}

  /// At most `budget` entries, unless a single element is more.
  Description make(int depth, Count budget) {
    for (int attempt = 0; depth > 0 && attempt < 8; ++attempt) {
      Description candidate =
          random_.percent(22) ? make_struct(depth, budget) : wrap(depth, budget);
      if (acceptable(expand(candidate), budget)) {
        return candidate;
      }
    }
    return element();
  }

  [[nodiscard]] bool acceptable(const Typemap& map, Count budget) const {
    return weight(map) <= budget && map.true_ub - map.true_lb <= options_.max_span &&
           std::max({std::abs(map.true_lb), std::abs(map.lb), std::abs(map.extent)}) <=
               options_.max_span &&
           !(options_.non_overlapping && overlaps(map));
  }

  /// A number of copies that fits in `room`, which then is what each copy may hold.
  Count repeats(Count& room) {
    if (random_.percent(3)) {
      return 0;
    }
    Count most = 5;
    if (options_.long_repeats && random_.percent(50)) {
      most += random_.pick<Count>({40, 300, 1500}) * random_.scale() / 100;
    }
    const Count count = random_.between(1, std::clamp<Count>(room, 1, most));
    room /= count;
    return count;
  }

 private:
  Description element() {
    using enum Predefined;
    if (!options_.elements.empty()) {
      return {.predefined = random_.pick(options_.elements)};
    }
    if (random_.percent(65)) {
      return {.predefined = random_.pick({char_, short_, int_, float_, double_})};
    }
    return {.predefined = static_cast<Predefined>(
                random_.between(static_cast<Count>(byte), static_cast<Count>(two_double_complex)))};
  }

  Description make_part(int depth, Count budget) {
    return make(random_.percent(25) ? 0 : depth - 1, budget);
  }

  Count gap(Count unit) {
    if (random_.percent(30)) {
      return 0;
    }
    return random_.between(1, random_.pick<Count>({2, 4, 4, 40})) *
           (random_.percent(70) ? unit : 1);
  }

  /// Mostly past the block, forwards or backwards; sometimes anything small.
  Count stride_for(Count block, Count unit) {
    if (random_.percent(15)) {
      return random_.between(-3, 3) * (random_.percent(50) ? unit : 1);
    }
    return (block + gap(unit)) * (random_.percent(20) ? -1 : 1);
  }

  /// Starts for blocks of these widths: rising, evenly spaced, shuffled or anywhere.
  std::vector<Count> places(const std::vector<Count>& widths, Count unit) {
    std::vector<Count> order(widths.size());
    std::ranges::generate(order, [next = Count{0}]() mutable { return next++; });
    if (random_.percent(35)) {
      random_.shuffle(order);
    }
    std::vector<Count> gaps(random_.percent(30) ? random_.between(1, 3) : widths.size() + 1);
    std::ranges::generate(gaps, [&] { return gap(unit); });
    const bool anywhere = random_.percent(12);
    std::vector<Count> starts(widths.size());
    Count next = random_.percent(60) ? 0 : random_.between(-20, 20) * unit;
    for (const Count block : order) {
      starts[block] = anywhere ? random_.between(-12, 24) * unit : next;
      next += widths[block] + gaps[block % gaps.size()];
    }
    return starts;
  }

  Description make_struct(int depth, Count budget) {
    Description d{.kind = Combiner::structure};
    const Count members =
        random_.percent(2) ? 0 : random_.between(1, random_.pick<Count>({3, 4, 12}));
    std::vector<Count> widths;
    std::vector<Count> lows;
    for (Count member = 0; member < members; ++member) {
      Count room = budget / members;
      const Count count = random_.percent(55) ? 1 : repeats(room);
      if (options_.markers && random_.percent(7)) {
        d.parts.push_back({.predefined = random_.pick({Predefined::lb, Predefined::ub})});
      } else {
        d.parts.push_back(make_part(random_.percent(50) ? 1 : depth, room));
      }
      const Typemap block = expand(d.parts.back(), count);
      d.blocklengths.push_back(count);
      widths.push_back(block.true_ub - block.true_lb);
      lows.push_back(block.true_lb);
    }
    d.displacements = places(widths, random_.pick<Count>({1, 1, 4, 8}));
    for (Count member = 0; member < members; ++member) {
      d.displacements[member] -= lows[member];
    }
    return d;
  }

  void choose_list(Description& d, Count room, Count width, Count unit) {
    const Count blocks = repeats(room);
    d.blocklength = random_.percent(40) ? 1 : repeats(room);
    std::vector<Count> lengths(blocks, d.blocklength);
    if (d.kind == Combiner::indexed || d.kind == Combiner::hindexed) {
      if (random_.percent(80)) {
        std::ranges::generate(lengths, [&] { return random_.between(0, d.blocklength + 1); });
      }
      d.blocklengths = lengths;
    }
    for (Count& length : lengths) {
      length *= width;
    }
    d.displacements = places(lengths, unit);
  }

  void choose_array(Description& d, Count room) {
    d.order = random_.pick({Order::c, Order::fortran});
    d.count = 1;
    for (Count dimensions = random_.between(1, 3); dimensions > 0; --dimensions) {
      const Count picked = repeats(room);
      if (d.kind == Combiner::subarray) {
        d.subsizes.push_back(picked);
        d.starts.push_back(random_.between(0, 2));
        d.sizes.push_back(std::max<Count>(picked + d.starts.back() + random_.between(0, 2), 1));
        continue;
      }
      using enum Distribution;
      const Distribution distribution = random_.pick({block, cyclic, cyclic, none});
      const Count processes = distribution == none ? 1 : random_.between(1, 3);
      const Count size = std::max<Count>(picked * processes + random_.between(-2, 2), 1);
      const Count least = distribution == block ? (size + processes - 1) / processes : 1;
      d.distributions.push_back(distribution);
      d.dargs.push_back(random_.percent(40) ? default_darg : least + random_.between(0, 2));
      d.sizes.push_back(size);
      d.psizes.push_back(processes);
      d.count *= processes;
    }
    d.rank = random_.between(0, d.count - 1);
  }

  /// Any constructor but struct.
  Description wrap(int depth, Count budget) {
    using enum Combiner;
    Description d{
        .kind = random_.pick({dup, contiguous, vector, vector, hvector, hvector, indexed, hindexed,
                              indexed_block, hindexed_block, subarray, darray, resized, resized})};
    const bool repeating = d.kind != dup && d.kind != resized;
    d.parts.push_back(make_part(depth, repeating ? budget / random_.between(2, 8) : budget));
    const Typemap part = expand(d.parts[0]);
    Count room = budget / std::max<Count>(weight(part), 1);
    const bool in_bytes = d.kind == hvector || d.kind == hindexed || d.kind == hindexed_block;
    const Count width = in_bytes ? std::max(std::abs(part.extent), part.true_ub - part.true_lb) : 1;
    const Count unit = in_bytes ? part.alignment : 1;
    if (d.kind == contiguous) {
      d.count = repeats(room);
    } else if (d.kind == vector || d.kind == hvector) {
      d.count = repeats(room);
      d.blocklength = random_.percent(40) ? 1 : repeats(room);
      d.stride = stride_for(d.blocklength * width, unit);
    } else if (d.kind == subarray || d.kind == darray) {
      choose_array(d, room);
    } else if (d.kind == resized) {
      d.lb = random_.percent(60) ? 0 : random_.between(-16, 16);
      // The size of the first element makes items interleave, as the columns of a matrix do.
      d.extent = !part.entries.empty() && random_.percent(30)
                     ? part.entries[0].size
                     : stride_for(part.true_ub - part.true_lb, part.alignment);
    } else if (d.kind != dup) {
      choose_list(d, room, width, unit);
    }
    return d;
  }

  Random& random_;
  const GeneratorOptions& options_;
};

}  // namespace

Description random_description(Random& random, const GeneratorOptions& options) {
  const int depth = std::min(options.max_depth, 1 + options.max_depth * random.scale() / 70);
  return Generator(random, options).make(random.percent(3) ? 0 : depth, options.max_entries);
}

Sample random_sample(Random& random, const GeneratorOptions& options) {
  Generator generator(random, options);
  GeneratorOptions per_item = options;
  Sample sample;
  sample.count = random.percent(35) ? 1 : generator.repeats(per_item.max_entries);
  sample.description = random_description(random, per_item);
  sample.type = to_type(sample.description);
  sample.typemap = expand(sample.description, sample.count);
  while (sample.count > 1 && !generator.acceptable(sample.typemap, options.max_entries)) {
    sample.count /= 2;
    sample.typemap = expand(sample.description, sample.count);
  }
  return sample;
}

Sample sample_of(const Type& type, Count count) {
  Sample sample{describe(type), count, type, {}};
  sample.typemap = expand(sample.description, count);
  return sample;
}

std::ostream& operator<<(std::ostream& out, const Sample& sample) {
  return out << sample.count << " x " << sample.description;
}

}  // namespace weft::test
