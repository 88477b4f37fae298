/* Gathers the explored program's variables, so that they can be put back between schedules. */
SECTIONS {
  explored_globals : {
    explored_globals_start = .;
    *program.o(.data .data.* .bss .bss.* COMMON)
    explored_globals_end = .;
  }
} INSERT AFTER .data;
