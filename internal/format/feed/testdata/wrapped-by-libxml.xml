<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.0 Transitional//EN">
<?xml version="1.0"?><html><body><rss version="2.0"><channel><title>A blog</title>
<item><title>One</title><link>https://blog.example/1
<description>Text</description></item>
</channel></rss></body></html>
