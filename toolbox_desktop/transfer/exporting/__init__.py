"""Taking a fix back to Business Central: a change set as a workbook or an extension, a program as a codeunit."""
