#include "documents/scenario.h"

#include "base/message.h"
#include "documents/document.h"
#include "variant/check.h"
#include "json/json.h"

const char *tb_scenario_to_store(tb_field scenario, tb_value *warnings)
{
    if (!tb_field_is(scenario, TB_OBJECT)) {
        tb_field_fail(scenario, TB_PHRASE("an object with a 'player' and an 'enemy'"));
        return NULL;
    }
    if (!tb_check_scenario(scenario, warnings))
        return NULL;
    return tb_json_to_store(scenario, TB_PHRASE("the scenario"), TB_JSON_MOST_BYTES);
}
