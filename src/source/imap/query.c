#include "source/imap/query.h"

#include "base/error.h"
#include "base/list.h"
#include "base/moment.h"
#include "mail/triage.h"

#include <string.h>

#define ANY_UID 0 /* libetpan's "*" */

typedef struct mailimap_search_key SearchKey;
typedef struct mailimap_set UidSet;
typedef struct mailimap_fetch_type FetchItems;
typedef clist SearchResult;
typedef clist FetchResult;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchKey, mailimap_search_key_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UidSet, mailimap_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FetchItems, mailimap_fetch_type_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchResult, mailimap_search_result_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FetchResult, mailimap_fetch_list_free)

static int compare_uids(gconstpointer a, gconstpointer b)
{
    return COMPARE(*(const guint32 *)a, *(const guint32 *)b);
}

gboolean imap_query_search(ImapSession *session, guint32 first, guint32 last, gint64 since,
                           GArray *uids, GError **error)
{
    g_autoptr(SearchKey) key = mailimap_search_key_new_multiple_empty();
    mailimap_search_key_multiple_add(key, mailimap_search_key_new_uid(mailimap_set_new_interval(
                                              first, last == G_MAXUINT32 ? ANY_UID : last)));
    if (since) { /* SINCE compares dates, in a zone of the server's choosing */
        g_autoptr(GDateTime) day = moment_local(since - DAY, NULL);
        mailimap_search_key_multiple_add(
            key, mailimap_search_key_new_since(mailimap_date_new(g_date_time_get_day_of_month(day),
                                                                 g_date_time_get_month(day),
                                                                 g_date_time_get_year(day))));
    }
    g_autoptr(SearchResult) found = NULL; /* it is set after a NO too */
    int code = mailimap_uid_search(session->imap, NULL, key, &found);
    if (code != MAILIMAP_NO_ERROR)
        return imap_session_fail(session, code, "searching for new mail", ERROR_TEMPORARY, error);
    guint before = uids->len;
    for (clistiter *at = found ? clist_begin(found) : NULL; at; at = clist_next(at)) {
        guint32 uid = *(const guint32 *)at->data;
        if (uid >= first && uid <= last) /* "n:*" matches the last mail even if it is below n */
            g_array_append_val(uids, uid);
    }
    if (uids->len > before)
        qsort(&g_array_index(uids, guint32, before), uids->len - before, sizeof(guint32),
              compare_uids);
    return TRUE;
}

static UidSet *as_ranges(const guint32 *uids, guint count)
{
    UidSet *set = mailimap_set_new_empty();
    for (guint first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && uids[last + 1] == uids[last] + 1)
            last++;
        mailimap_set_add_interval(set, uids[first], uids[last]);
    }
    return set;
}

static struct mailimap_section *triage_section(void)
{
    clist *names = clist_new();
    g_auto(GStrv) fields = g_strsplit(TRIAGE_HEADERS, " ", -1);
    for (char **field = fields; *field; field++)
        clist_append(names, strdup(*field));
    return mailimap_section_new_header_fields(mailimap_header_list_new(names));
}

/* Every part has a size limit, since libetpan holds two copies of the whole answer. */
static void add_part(FetchItems *items, struct mailimap_section *section, gsize from, gsize to)
{
    mailimap_fetch_type_new_fetch_att_list_add(
        items, mailimap_fetch_att_new_body_peek_section_partial(section, from, to - from));
}

static FetchItems *items_for(ImapExtent extent)
{
    FetchItems *items = mailimap_fetch_type_new_fetch_att_list_empty();
    mailimap_fetch_type_new_fetch_att_list_add(items, mailimap_fetch_att_new_uid());
    if (!extent.triage)
        mailimap_fetch_type_new_fetch_att_list_add(items, mailimap_fetch_att_new_internaldate());
    if (extent.header_bytes)
        add_part(items, extent.triage ? triage_section() : mailimap_section_new_header(), 0,
                 extent.header_bytes);
    add_part(items, extent.header_bytes ? mailimap_section_new_text() : mailimap_section_new(NULL),
             extent.body_from, extent.body_to);
    return items;
}

static gint64 to_moment(const struct mailimap_date_time *time)
{
    g_autoptr(GDateTime) wall = g_date_time_new_utc(time->dt_year, time->dt_month, time->dt_day,
                                                    time->dt_hour, time->dt_min, time->dt_sec);
    gint64 offset = time->dt_zone / 100 * HOUR + time->dt_zone % 100 * MINUTE;
    return wall ? MAX(g_date_time_to_unix(wall) - offset, 0) : 0;
}

/* One mail in an answer. A section is NULL if the server gave none, or NIL. */
typedef struct {
    guint32 uid;
    gint64 arrival;
    const struct mailimap_msg_att_body_section *header, *body;
} FetchedMail;

static gboolean is_header(const struct mailimap_section *section)
{
    const struct mailimap_section_spec *spec = section ? section->sec_spec : NULL;
    return spec && spec->sec_type == MAILIMAP_SECTION_SPEC_SECTION_MSGTEXT &&
           spec->sec_data.sec_msgtext->sec_type != MAILIMAP_SECTION_MSGTEXT_TEXT;
}

static FetchedMail read_mail(const struct mailimap_msg_att *attributes)
{
    FetchedMail mail = {0};
    clist *items = attributes->att_list;
    for (clistiter *at = items ? clist_begin(items) : NULL; at; at = clist_next(at)) {
        const struct mailimap_msg_att_item *item = at->data;
        if (item->att_type != MAILIMAP_MSG_ATT_ITEM_STATIC)
            continue;
        const struct mailimap_msg_att_static *value = item->att_data.att_static;
        const struct mailimap_msg_att_body_section *section = value->att_data.att_body_section;
        if (value->att_type == MAILIMAP_MSG_ATT_UID)
            mail.uid = value->att_data.att_uid;
        else if (value->att_type == MAILIMAP_MSG_ATT_INTERNALDATE)
            mail.arrival = to_moment(value->att_data.att_internal_date);
        else if (value->att_type == MAILIMAP_MSG_ATT_BODY_SECTION && section->sec_body_part)
            *(is_header(section->sec_section) ? &mail.header : &mail.body) = section;
    }
    return mail;
}

static ImapPart *part_of(const FetchedMail *mail, ImapExtent extent)
{
    GString *bytes = g_string_new(NULL);
    if (mail->header)
        g_string_append_len(bytes, mail->header->sec_body_part, (gssize)mail->header->sec_length);
    /* Some servers leave out the empty line after chosen fields. */
    if (extent.triage && bytes->len > strlen("\r\n") && !g_str_has_suffix(bytes->str, "\n\r\n") &&
        !g_str_has_suffix(bytes->str, "\n\n"))
        g_string_append(bytes, "\r\n");
    ImapPart part = {bytes, bytes->len, mail->arrival};
    if (mail->body)
        g_string_append_len(bytes, mail->body->sec_body_part, (gssize)mail->body->sec_length);
    return g_memdup2(&part, sizeof part);
}

void imap_query_free_part(ImapPart *part)
{
    if (part)
        g_string_free(part->bytes, TRUE);
    g_free(part);
}

GPtrArray *imap_query_fetch(ImapSession *session, const guint32 *uids, guint count,
                            ImapExtent extent, GError **error)
{
    g_autoptr(UidSet) set = as_ranges(uids, count);
    g_autoptr(FetchItems) items = items_for(extent);
    clist *result = NULL;
    int code = mailimap_uid_fetch(session->imap, set, items, &result);
    if (code != MAILIMAP_NO_ERROR) {
        imap_session_fail(session, code, "fetching mail", ERROR_REFUSED, error);
        return NULL;
    }
    g_autoptr(FetchResult) fetched = result;
    g_autoptr(GPtrArray) parts = list_new(imap_query_free_part);
    g_ptr_array_set_size(parts, (int)count);
    for (clistiter *at = fetched ? clist_begin(fetched) : NULL; at; at = clist_next(at)) {
        /* Servers add flag updates for other mails, and give NIL for a mail that was deleted. */
        FetchedMail mail = read_mail(at->data);
        const guint32 *asked = bsearch(&mail.uid, uids, count, sizeof *uids, compare_uids);
        if (asked && !parts->pdata[asked - uids] && (extent.header_bytes ? mail.header : mail.body))
            parts->pdata[asked - uids] = part_of(&mail, extent);
    }
    if (!g_ptr_array_find(parts, NULL, NULL))
        return g_steal_pointer(&parts);
    error_set(error, ERROR_REFUSED, "fetching mail: the server sent nothing");
    return NULL;
}
