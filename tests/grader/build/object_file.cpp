#include "grader/build/object_file.hpp"

#include <elf.h>

#include <cstring>

#include "grader/files.hpp"

namespace grader {
namespace {

template <class Record>
Record record_at(const std::string& bytes, std::size_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Record)) {
    throw Error("The compiler wrote an incomplete object file. Is the disk full?");
  }
  Record record;
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

Symbol::Role role_of(const Elf64_Sym& symbol) {
  if (symbol.st_shndx == SHN_UNDEF) return Symbol::Role::used;
  return ELF64_ST_BIND(symbol.st_info) == STB_LOCAL ? Symbol::Role::local : Symbol::Role::exported;
}

}  // namespace

ObjectFile ObjectFile::read(const fs::path& path) {
  const std::string bytes = read_file(path);
  const auto header = record_at<Elf64_Ehdr>(bytes, 0);
  const auto section_at = [&](std::size_t index) {
    return record_at<Elf64_Shdr>(bytes, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto name_in = [&](std::size_t table, std::size_t offset) {
    return std::string(&bytes.at(section_at(table).sh_offset + offset));
  };
  // Numbers that do not fit the header are kept in the first section.
  const std::size_t count = header.e_shnum != 0 ? header.e_shnum : section_at(0).sh_size;
  const std::size_t names =
      header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : section_at(0).sh_link;

  ObjectFile object;
  for (std::size_t index = 0; index < count; ++index) {
    const Elf64_Shdr section = section_at(index);
    std::string name = name_in(names, section.sh_name);
    const bool is_bookkeeping = section.sh_type == SHT_RELA || section.sh_type == SHT_GROUP ||
                                section.sh_type == SHT_SYMTAB || section.sh_type == SHT_STRTAB ||
                                section.sh_type == SHT_SYMTAB_SHNDX || index == 0;
    if (!is_bookkeeping) object.sections.push_back(std::move(name));
    if (section.sh_type != SHT_SYMTAB) continue;
    for (std::size_t at = sizeof(Elf64_Sym); at < section.sh_size; at += sizeof(Elf64_Sym)) {
      const auto symbol = record_at<Elf64_Sym>(bytes, section.sh_offset + at);
      object.symbols.push_back({name_in(section.sh_link, symbol.st_name), role_of(symbol),
                                ELF64_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC});
    }
  }
  return object;
}

}  // namespace grader
