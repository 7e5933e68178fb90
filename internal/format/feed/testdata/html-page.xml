<!DOCTYPE html>
<title>Moved</title><script>x = "<rss >"</script>
