"""The predicates of SWI-Prolog that bayeslog lacks, so that a call to one can say so.

Each is a name, or `Name/Arity` where programs or the library use the name for something else.
"""

from typing import Final

_BY_FEATURE: Final = {
    "library(clpr) or library(clpq)": "{} bb_inf entailed inf/2 maximize/1 minimize/1 sup/2",
    "clpfd's operations on sets": """empty_fdset empty_interval fdset_add_element fdset_complement
        fdset_del_element fdset_disjoint fdset_eq fdset_intersect fdset_intersection fdset_interval
        fdset_parts fdset_singleton fdset_subset fdset_subtract fdset_to_range fdset_union is_fdset
        range_to_fdset""",
    "library(clpb)": "sat/1 sat_count taut/2",
    "library(chr)": "chr_constraint chr_option chr_type",
    "library(simplex)": "gen_state maximize/3 minimize/3",
    "library(lazy_lists)": "lazy_findall lazy_list",
    "library(persistency)": "db_attach persistent",
    "engines": "engine_create engine_next",
    "threads": """alarm/3 alarm/4 call_in_thread message_queue_create
        thread_create thread_detach thread_get_message thread_join thread_property
        thread_send_message thread_signal""",
    "regular expressions": "re_compile re_foldl re_match re_matchsub re_replace re_split",
    "JSON": """atom_json_dict atom_json_term json_read json_read_dict json_write
        json_write_dict""",
    "XML and HTML": "load_html load_structure load_xml xpath",
    "hash functions": "crypto_data_hash md5_hash sha_hash",
    "dicts": "call_time del_dict dict_create dict_keys dict_pairs get_dict put_dict",
    "delimited continuations": "call_continuation reset/3 shift/1 shift_for_copy",
    "well-founded negation": "call_delays call_residual_program undefined/0",
    "transactions": "snapshot/1 transaction/1",
    "tries": "trie_insert trie_lookup trie_new",
    "a way to run other programs": "process_create",
    "XPCE's windows": "gtrace guitracer new/2 pce_begin_class pce_global send/2 send/3",
    "a network": "http_get http_handler http_open http_server tcp_connect tcp_socket",
}
_OTHERS: Final = """
    @/2 add_import_module argv_options argv_usage atom_to_stem_list base64 break/0 byte_count
    chmod connect_ugraph copy_directory copy_predicate_clauses copy_term/4 current_atom
    current_flag dedent_lines default_module delete_directory_and_contents delete_import_module
    deterministic/1 dwim_match fast_read fast_write float_parts format_predicate free_variables/4
    get_string_code getrand import_module indent_lines interpolate_string list_debug_topics
    list_undefined listing/2 message_to_string nb_rb_insert new_memory_file on_signal opt_arguments
    porter_stem prolog_current_frame prolog_frame_attribute prolog_listen qcompile qsave_program
    read_pending_codes relative_file_name same_functor/3 set_module setrand source_file_property
    stream_pair string_bytes syntax_error/3 term_factorized term_hash/4 top_sort/3 tty_goto tty_size
    unaccent_atom uri_encoded utf8_codes uuid wait_for_input with_tty_raw wrap_predicate
"""


def advice_on_lack(name: str, arity: int) -> str | None:
    spellings = {name, f"{name}/{arity}"}
    for feature, listed in _BY_FEATURE.items():
        if spellings.intersection(listed.split()):
            return f"it needs {feature}, which bayeslog does not have"
    if spellings.intersection(_OTHERS.split()):
        return "SWI-Prolog has this predicate, but bayeslog does not"
    return None
