#include "weft/contents.hpp"

#include "type/node.hpp"

namespace weft {

using namespace detail;

namespace {

void append(Contents& contents, const Parameter& parameter, const Argument& argument) {
  std::vector<Count>& numbers = parameter.in_bytes ? contents.addresses : contents.integers;
  std::visit(
      Overloaded{
          [&](Count value) { numbers.push_back(value); },
          [&](const IntegerList& list) {
            list.visit([&](auto all) { numbers.insert(numbers.end(), all.begin(), all.end()); });
          },
          [&](const Type& type) { contents.types.push_back(type); },
          [&](const std::vector<Type>& types) { contents.types = types; },
          [&](Order order) { numbers.push_back(static_cast<Count>(order)); },
          [&](const std::vector<Distribution>& distributions) {
            for (const Distribution distribution : distributions) {
              numbers.push_back(static_cast<Count>(distribution));
            }
          },
          [&](const std::vector<Darg>& dargs) {
            for (const Darg darg : dargs) {
              numbers.push_back(darg.value_or(default_darg_integer));
            }
          },
      },
      argument);
}

/// The length that all lists of a constructor have, if it takes any.
std::optional<Count> list_length(const TypeNode& node) {
  if (node.combiner == Combiner::subarray || node.combiner == Combiner::darray) {
    // starts or gsizes
    return std::ssize(std::get<IntegerList>(node.extras->arguments[2]));
  }
  if (const auto* members = std::get_if<Members>(&node.body)) {
    return std::ssize(*members);
  }
  if (const auto* listed = std::get_if<Listed>(&node.body)) {
    return std::ssize(listed->displacements);
  }
  return std::nullopt;
}

}  // namespace

Envelope envelope(const Type& type) {
  const TypeNode& node = usable_node(type);
  if (node.combiner == Combiner::named) {
    return {};
  }
  const std::optional<Count> length = list_length(node);
  Envelope lengths{node.combiner, length ? 1 : 0};
  for (const Parameter& parameter : constructor(node.combiner).parameters) {
    using enum ArgumentKind;
    const ArgumentKind kind = parameter.kind;
    Count& total = kind == ArgumentKind::type || kind == types ? lengths.types
                   : parameter.in_bytes                        ? lengths.addresses
                                                               : lengths.integers;
    total += kind == integer || kind == ArgumentKind::type || kind == order ? 1 : *length;
  }
  return lengths;
}

Contents contents(const Type& type) {
  const TypeNode& node = usable_node(type);
  if (node.combiner == Combiner::named) {
    fail(ErrorCode::invalid_argument, "contents: type is {}, and a predefined type has none",
         info(node.predefined).name);
  }
  const auto parameters = constructor(node.combiner).parameters;
  const Arguments arguments = arguments_of(node);
  const std::optional<Count> length = list_length(node);
  // MPI puts the length first, but after a darray's size and rank.
  const std::size_t length_at = node.combiner == Combiner::darray ? 2 : 0;
  Contents made{node.combiner, {}, {}, {}};
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (length && index == length_at) {
      made.integers.push_back(*length);
    }
    append(made, parameters[index], arguments[index]);
  }
  return made;
}

Type with_name(const Type& type, std::string_view name) {
  const TypeNode& node = usable_node(type);
  auto copy = std::make_unique<TypeNode>(node.combiner, node.body, node.summary, node.depth);
  copy->predefined = node.predefined;
  copy->given_stride = node.given_stride;
  copy->extras = std::make_unique<Extras>(node.extras ? *node.extras : Extras{});
  copy->extras->name = name;
  return TypeAccess::adopt(std::move(copy));
}

std::string name(const Type& type) {
  const TypeNode* node = TypeAccess::node(type);
  if (node != nullptr && node->extras && node->extras->name) {
    return *node->extras->name;
  }
  std::string text;
  if (const auto predefined = type.predefined()) {
    text = "MPI_";
    for (const char letter : info(*predefined).name) {
      text += letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
  }
  return text;
}

}  // namespace weft
